import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeFolder, numberedLines, startExecTask } from '../support/exec-task';
import { createProject, type Files, type TestProject } from '../support/project';

async function approvedTask(files: Files, prepare: (project: TestProject) => void = () => {}) {
  const project = createProject(onTestFinished, files);
  prepare(project);
  const task = await startExecTask(project);
  await task.approve();
  return { project, task };
}

const conflictIn = (...paths: string[]) => ({ code: 'PATCH_CONFLICT', recoverable: true, context: { paths } });

test('chosen files and hunks are applied, and unknown ones refused', async () => {
  const { project, task } = await approvedTask({ 'a.txt': numberedLines(), 'b.txt': 'b\n', 'c.txt': 'c\n' });
  await task.edit('a.txt', 'line 35;', 'late');
  const { id } = (await task.snapshot()).changes[0]!.hunks[0]!;
  await task.edit('a.txt', 'line 3;', 'early\nand more');
  await task.edit('b.txt', 'b', 'B');
  await task.edit('c.txt', 'c', 'C');
  for (const unknown of [{ files: ['b.txt', 'nope.txt'] }, { hunks: [id, 'nope'] }]) {
    await expect(task.apply(unknown)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  }
  expect(await task.recover()).toEqual({ state: 'untouched', paths: [] });
  expect(await task.apply({ files: ['./b.txt'], hunks: [id] })).toEqual(['a.txt', 'b.txt']);
  expect(['a.txt', 'b.txt', 'c.txt'].map(project.read)).toEqual([numberedLines({ 35: 'late' }), 'B\n', 'c\n']);
  expect(project.git('status', '--porcelain')).toBe(' M a.txt\n M b.txt\n');
  expect(await task.recover()).toEqual({ state: 'applied', paths: ['a.txt', 'b.txt'] });
  await expect(task.apply()).rejects.toMatchObject({ code: 'INVALID_TASK_STATE' });
});

test('conflicts are all named and nothing is written, in apply and in rollback', async () => {
  const names = ['clean', 'edited', 'doomed', 'removed', 'sub/linked'];
  const { project, task } = await approvedTask(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
  for (const name of ['clean', 'edited', 'removed', 'sub/linked']) await task.edit(name, name, 'agent');
  await task.tool('delete_file', { path: 'doomed' });
  await task.tool('create_file', { path: 'taken', content: 'agent\n' });
  for (const name of ['edited', 'doomed', 'taken']) project.write(name, 'mine\n');
  fs.rmSync(project.path('removed'));
  const outside = path.join(project.scratch, 'outside');
  fs.renameSync(project.path('sub'), outside);
  fs.symlinkSync(outside, project.path('sub'));
  const before = describeFolder(project.root);
  await expect(task.apply()).rejects.toMatchObject(conflictIn('doomed', 'edited', 'removed', 'sub/linked', 'taken'));
  expect(describeFolder(project.root)).toEqual(before);
  expect(fs.readFileSync(path.join(outside, 'linked'), 'utf8')).toBe('sub/linked\n');

  fs.rmSync(project.path('taken'));
  await task.apply({ files: ['clean', 'taken'] });
  project.write('taken', 'agent\nand mine\n');
  await expect(task.rollback()).rejects.toMatchObject(conflictIn('taken'));
  expect([project.read('clean'), project.read('taken')]).toEqual(['agent\n', 'agent\nand mine\n']);
});

test("the user's edits follow a renamed file there and back, without the worktree or git's objects", async () => {
  const { project, task } = await approvedTask({ 'old/a.txt': numberedLines() });
  await task.tool('rename_file', { from: 'old/a.txt', to: 'new/a.txt' });
  await task.edit('new/a.txt', 'line 3;', 'agent');
  project.write('old/a.txt', numberedLines({ 20: 'before' }));
  await task.apply();
  expect([project.read('new/a.txt'), project.exists('old')]).toEqual([
    numberedLines({ 3: 'agent', 20: 'before' }),
    false,
  ]);
  project.write('new/a.txt', numberedLines({ 3: 'agent', 20: 'before', 30: 'after' }));
  await task.removeWorktree();
  fs.rmSync(project.path('.git'), { recursive: true });
  expect(await task.rollback()).toEqual(['new/a.txt', 'old/a.txt']);
  expect([project.read('old/a.txt'), project.exists('new')]).toEqual([
    numberedLines({ 20: 'before', 30: 'after' }),
    false,
  ]);
  expect(await task.recover()).toMatchObject({ state: 'rolledBack' });
});

test('modes, links, binaries, and files that swap with folders go there and back', async () => {
  const files = {
    'run.sh': 'run\n',
    own: 'a\n',
    'logo.png': '\0old',
    lib: 'file\n',
    'dir/deep/x': 'x\n',
    alias: 'text\n',
  };
  const { project, task } = await approvedTask(files, (project) => {
    fs.chmodSync(project.path('own'), 0o600);
    fs.mkdirSync(project.path('empty'));
  });
  const original = describeFolder(project.root);
  await task.edit('own', 'a', 'b');
  for (const file of ['lib', 'dir/deep/x', 'alias']) await task.tool('delete_file', { path: file });
  for (const file of ['lib/index', 'dir', 'empty/new']) await task.tool('create_file', { path: file, content: file });
  fs.chmodSync(task.path('run.sh'), 0o755);
  fs.writeFileSync(task.path('logo.png'), '\0new');
  fs.symlinkSync('run.sh', task.path('alias'));
  await task.apply();
  expect(describeFolder(project.root)).toEqual({ ...describeFolder(task.path('.')), own: '100600 b\n' });
  await task.rollback();
  expect(describeFolder(project.root)).toEqual(original);
});

describe('line ends on disk stay as the user has them', () => {
  const mixed = (changes?: Record<number, string>) => numberedLines(changes, '\r\n').replace('line 4;\r', 'line 4;');
  const crlf = (changes?: Record<number, string>) => numberedLines(changes, '\r\n');
  test.each([
    ['autocrlf, CRLF on disk', 'true', '', crlf],
    ['autocrlf, LF on disk', 'true', '', numberedLines],
    ['text=auto, mixed on disk', 'false', '* text=auto', mixed],
    ['eol=lf, CRLF on disk', 'false', '* text eol=lf', crlf],
  ])('%s', async (_name, autocrlf, attributes, content) => {
    const { project, task } = await approvedTask({ '.gitattributes': attributes }, (project) => {
      project.git('config', 'core.autocrlf', autocrlf);
      project.write('a.txt', content());
      project.write('b.txt', content());
      project.commit();
    });
    await task.edit('a.txt', 'line 3;', 'agent\nagain');
    await task.tool('delete_file', { path: 'b.txt' });
    expect((await task.snapshot()).changes[0]).toMatchObject({ additions: 2, deletions: 1 });
    project.write('a.txt', content({ 20: 'mine' }));
    await task.apply();
    const end = content === numberedLines ? '\n' : '\r\n';
    expect(project.read('a.txt')).toBe(content({ 3: `agent${end}again`, 20: 'mine' }));
    await task.rollback();
    expect([project.read('a.txt'), project.read('b.txt')]).toEqual([content({ 20: 'mine' }), content()]);
  });
});

/** Signals the worker once it has written the first few of many files. */
async function interruptApply(signal: 'SIGKILL' | 'SIGTERM') {
  const names = Array.from({ length: 100 }, (_, at) => `${String(at).padStart(3, '0')}.txt`);
  const { project, task } = await approvedTask(Object.fromEntries(names.map((name) => [name, 'old\n'])));
  for (const name of names) fs.writeFileSync(task.path(name), 'new\n');
  const original = describeFolder(project.root);
  const watcher = fs.watch(project.root, (_event, name) => name === '002.txt' && task.worker.process.kill(signal));
  await Promise.allSettled([task.apply()]);
  watcher.close();
  await task.worker.process.exited;
  return { project, task, original };
}

test('a worker that is asked to end finishes its apply first', async () => {
  const { project, task } = await interruptApply('SIGTERM');
  expect(describeFolder(project.root)).toEqual(describeFolder(task.path('.')));
});

test('recovery undoes a half-written apply, but not what the user wrote after the crash', async () => {
  const { project, task, original } = await interruptApply('SIGKILL');
  await task.crash();
  expect([project.read('001.txt'), project.read('099.txt')]).toEqual(['new\n', 'old\n']);

  project.write('000.txt', 'mine\n');
  expect(await task.recover()).toEqual({ state: 'untouched', paths: [] });
  expect(describeFolder(project.root)).toEqual({ ...original, '000.txt': original['000.txt']!.replace('old', 'mine') });
});

test('a write that fails takes back the ones before it', async () => {
  const { project, task } = await approvedTask({ 'a.txt': 'a\n', 'z/b.txt': 'b\n' });
  await task.edit('a.txt', 'a', 'A');
  await task.edit('z/b.txt', 'b', 'B');
  // Permissions do not stop root, and this stops anyone.
  project.write('z/.forgepilot-write.tmp/obstacle', '');
  const original = describeFolder(project.root);
  await expect(task.apply()).rejects.toMatchObject({ code: 'IO_ERROR' });
  expect(describeFolder(project.root)).toEqual(original);
  expect(await task.recover()).toEqual({ state: 'untouched', paths: [] });
});

test("any choice of hunks applies and rolls back around the user's edits", async () => {
  // Far enough apart to be separate hunks. The user edits between them.
  const agentRows = [1, 14, 27, 40];
  const agentEdit = fc.record({
    lines: fc.constantFrom([], ['é'], ['@@ -1 +1 @@', '\\ x'], ['', '-- +']),
    chosen: fc.boolean(),
  });
  const file = fc.record({
    mark: fc.constantFrom('', '\ufeff'),
    end: fc.constantFrom('\n', '\r\n'),
    hasFinalEnd: fc.boolean(),
    encoding: fc.constantFrom<BufferEncoding>('utf8', 'latin1'),
    edits: fc.tuple(agentEdit, agentEdit, agentEdit, agentEdit),
    userRows: fc.shuffledSubarray([7, 20, 33], { maxLength: 2 }),
  });
  // One task carries all of the cases, which is far quicker than one task for each.
  const cases = await fc.sample(file, { seed: 20_260_101, numRuns: 40 });
  const render = (spec: (typeof cases)[number], agent: 'none' | 'all' | 'chosen', userEdits: number) => {
    const lines = Array.from({ length: 40 }, (_, at) => {
      const edit = spec.edits[agentRows.indexOf(at + 1)];
      if (edit && (agent === 'all' || (agent === 'chosen' && edit.chosen))) return edit.lines;
      return spec.userRows.slice(0, userEdits).includes(at + 1) ? ['mine', 'ü'] : `line ${at + 1}`;
    });
    const text = ['first', ...lines.flat()].join(spec.end) + (spec.hasFinalEnd ? spec.end : '');
    return Buffer.concat([Buffer.from(spec.mark), Buffer.from(text, spec.encoding)]);
  };
  const state = (agent: 'none' | 'all' | 'chosen', userEdits: number) =>
    Object.fromEntries(cases.map((spec, at) => [`${at}.txt`, render(spec, agent, userEdits)]));
  const write = (root: string, files: Files) => {
    for (const [name, bytes] of Object.entries(files)) fs.writeFileSync(path.join(root, name), bytes);
  };

  const { project, task } = await approvedTask(state('none', 0));
  const onDisk = () =>
    Object.fromEntries(cases.map((_, at) => [`${at}.txt`, fs.readFileSync(project.path(`${at}.txt`))]));
  write(task.path('.'), state('all', 0));
  const hunks = (await task.snapshot()).changes.flatMap((change) => {
    expect(change.hunks).toHaveLength(4);
    return change.hunks.filter((_, at) => cases[parseInt(change.path)]!.edits[at]!.chosen).map(({ id }) => id);
  });
  write(project.root, state('none', 1));
  await task.apply({ hunks });
  expect(onDisk()).toEqual(state('chosen', 1));
  write(project.root, state('chosen', 2));
  await task.rollback();
  expect(onDisk()).toEqual(state('none', 2));
});

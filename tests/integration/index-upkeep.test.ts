import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { noPatterns } from '@shared/domain/shown-paths';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { indexerOn, startIndexer } from '../support/indexer';
import { createProject } from '../support/project';

type Indexer = Awaited<ReturnType<typeof startIndexer>>;

const needles = (...paths: string[]) => Object.fromEntries(paths.map((file) => [file, 'needle\n']));
const pathsIn = async (indexer: Indexer, scope = indexer.scope()) =>
  (await indexer.search({ query: 'needle' }, scope)).map((match) => match.path);
const comesToFind = (indexer: Indexer, paths: string[]) =>
  expect.poll(() => pathsIn(indexer), { timeout: 30_000 }).toEqual(paths);

async function stop({ process }: Indexer) {
  process.kill('SIGKILL');
  await process.exited;
}

test('each rule leaves out what it names, and the status says what was left out', async () => {
  const { project, indexer } = await indexerOn({
    ...needles('a.txt', 'dist/tracked.txt', 'private.txt', 'by-ignore.txt', 'by-rule/b.txt', '.env', 'mine.token'),
    '.ignore': '\ufeffby-ignore.txt\r\n',
    'image.png': 'needle\0',
    'huge.txt': 'needle\n'.repeat(300_000),
  });
  for (const file of ['dist/made.txt', 'by-exclude.txt']) project.write(file, 'needle\n');
  project.write('.git/info/exclude', 'by-exclude.txt\n');
  project.write('.gitignore', 'private.txt\n');
  fs.writeFileSync(path.join(project.scratch, 'outside.txt'), 'needle\n');
  fs.symlinkSync('../outside.txt', project.path('link.txt'));
  fs.symlinkSync('.', project.path('loop'));
  project.git('add', 'link.txt');

  const scope = indexer.scope({ excluded: ['BY-RULE/'], sensitive: ['*.token'] });
  const expected = ['a.txt', 'dist/tracked.txt', 'private.txt'];
  expect(await pathsIn(indexer, scope)).toEqual(expected);
  const status = await indexer.call('updateIndex', { project: scope.project, rebuild: false });
  expect(await pathsIn(indexer, scope)).toEqual(expected);
  expect(status).toMatchObject({ state: 'ready', files: 5, ignoreFiles: ['.gitignore', '.ignore'], problems: [] });
  expect(Object.fromEntries(status.omitted.map(({ reason, files }) => [reason, files]))).toEqual({
    sensitive: 2,
    binary: 1,
    large: 1,
    link: 1,
  });
  expect(await indexer.call('listOmitted', { scope, reason: 'large', cursor: '' })).toEqual({
    files: [{ path: 'huge.txt', bytes: 2_100_000 }],
    next: null,
  });
  await expect(indexer.call('preview', { scope, path: '.env', line: 1 })).rejects.toMatchObject({
    code: 'SENSITIVE_FILE_ACCESS_DENIED',
  });
  await expect(indexer.call('preview', { scope, path: '../outside.txt', line: 1 })).rejects.toThrow('has no file');

  expect(await pathsIn(indexer, { ...scope, patterns: { ...noPatterns, forbidden: ['dist'] } })).toEqual([
    'a.txt',
    'private.txt',
  ]);
  expect(await pathsIn(indexer)).toEqual(['a.txt', 'by-rule/b.txt', 'dist/tracked.txt', 'mine.token', 'private.txt']);
});

test('it follows saves, new and moved folders, ignore files, branch switches and bursts', async () => {
  const { project, indexer } = await indexerOn({ 'a.txt': 'hay\n', '.gitignore': '*.log\n' });
  await indexer.update();
  project.write('a.txt', 'needle\n');
  await comesToFind(indexer, ['a.txt']);
  for (const file of ['new/[deep] 1/b.txt', 'new/skipped.log']) project.write(file, 'needle\n');
  await comesToFind(indexer, ['a.txt', 'new/[deep] 1/b.txt']);
  fs.renameSync(project.path('new'), project.path('moved'));
  await comesToFind(indexer, ['a.txt', 'moved/[deep] 1/b.txt']);
  project.write('moved/[deep] 1/c.txt', 'needle\n');
  await comesToFind(indexer, ['a.txt', 'moved/[deep] 1/b.txt', 'moved/[deep] 1/c.txt']);
  project.write('.gitignore', '*deep*\n');
  await comesToFind(indexer, ['a.txt', 'moved/skipped.log']);

  project.git('switch', '--quiet', '--create', 'other');
  project.commit();
  await indexer.update();
  project.git('switch', '--quiet', 'main');
  await comesToFind(indexer, ['moved/[deep] 1/b.txt', 'moved/[deep] 1/c.txt']);
  for (let file = 0; file < 1500; file++) project.write(`burst-${file}.txt`, file === 1499 ? 'needle\n' : '');
  await comesToFind(indexer, ['burst-1499.txt', 'moved/[deep] 1/b.txt', 'moved/[deep] 1/c.txt']);
});

test('it follows what git tracks in ignored folders, what .ignore brings back, and names with wide spaces', async () => {
  const { project, indexer } = await indexerOn({
    '.gitignore': 'gen/\nback/\n*.log\n',
    '.ignore': '!back/\n',
    'src/a.txt': '',
  });
  for (const file of ['gen/tracked.txt', 'tracked.log']) project.write(file, 'needle\n');
  project.write('back/b.txt', 'hay\n');
  await indexer.update();
  await indexer.update();
  project.write('back/b.txt', 'needle\n');
  project.write('src/会议\u3000记录.txt', 'needle\n');
  const found = ['back/b.txt', 'src/会议\u3000记录.txt'];
  await comesToFind(indexer, found);
  project.git('add', '--force', 'gen/tracked.txt', 'tracked.log');
  await comesToFind(indexer, [...found, 'gen/tracked.txt', 'tracked.log'].sort());
  fs.rmSync(project.path('tracked.log'));
  await expect
    .poll(
      async () => (await indexer.call('findFiles', { scope: indexer.scope(), query: 'tracked.log', limit: 1 })).length,
      { timeout: 30_000 },
    )
    .toBe(0);
  project.write('tracked.log', 'needle\n');
  await comesToFind(indexer, [...found, 'gen/tracked.txt', 'tracked.log'].sort());
});

test.runIf(process.platform === 'linux')('an endless ignore file is refused with its cause', async () => {
  const { project, indexer } = await indexerOn(needles('a.txt'), { git: false });
  fs.symlinkSync('/dev/zero', project.path('.ignore'));
  await expect(pathsIn(indexer)).rejects.toThrow('An ignore file of the project is too large');
});

test('a restart keeps what is unchanged, sees the rest at once, and mends a damaged index', async () => {
  const { project, indexer: first } = await indexerOn({ ...needles('a.txt', 'gone.txt'), 'b.txt': 'thread\n' });
  const file = path.join(first.scope().project.folder, 'text.db');
  const inIndex = (statement: string) => {
    const database = new Database(file);
    try {
      return database.prepare(statement)[statement.startsWith('SELECT') ? 'all' : 'run']();
    } finally {
      database.close();
    }
  };
  await first.update();
  await stop(first);
  const { atime, mtime } = fs.statSync(project.path('b.txt'));
  project.write('b.txt', 'needle\n');
  fs.utimesSync(project.path('b.txt'), atime, mtime);
  fs.rmSync(project.path('gone.txt'));

  const damages = [
    () => {},
    () => inIndex("UPDATE pages SET bytes = x'00'"),
    () => fs.writeFileSync(file, 'not a database'.repeat(100)),
  ];
  for (const damage of damages) {
    damage();
    const indexer = await startIndexer(project);
    expect(await pathsIn(indexer)).toEqual(['a.txt', 'b.txt']);
    expect(await indexer.update()).toMatchObject({ state: 'ready', files: 2, problems: [] });
    await stop(indexer);
  }
  const segments = inIndex('SELECT id FROM segments');
  const last = await startIndexer(project);
  await last.update();
  expect(inIndex('SELECT id FROM segments')).toEqual(segments);
});

test.runIf(process.platform === 'linux')(
  'with no room on the disk it says so, answers all the same, and goes on later',
  async () => {
    const { indexer } = await indexerOn(needles('a.txt'), { git: false });
    const limitFiles = (bytes: string) =>
      spawnSync('prlimit', ['--pid', String(indexer.process.pid), `--fsize=${bytes}:`]);
    limitFiles('0');
    await expect(indexer.update()).rejects.toMatchObject({ code: 'INDEX_NOT_READY', recoverable: true });
    expect((await indexer.call('indexStatus', indexer.scope().project)).problems).toMatchObject([{ kind: 'failed' }]);
    expect(await pathsIn(indexer)).toEqual(['a.txt']);
    limitFiles('unlimited');
    expect(await indexer.update()).toMatchObject({ state: 'ready', problems: [] });
  },
);

test('a paused index answers all the same, resumes, and can be rebuilt', async () => {
  const names = Array.from({ length: 300 }, (_, file) => `${1000 + file}.txt`);
  const { indexer } = await indexerOn(needles(...names), { git: false });
  const { project } = indexer.scope();
  const updating = indexer.update().catch((error) => error);
  expect(await indexer.call('pauseIndex', project)).toMatchObject({ state: 'paused' });
  expect(await updating).toMatchObject({ code: 'CANCELLED' });
  expect(await pathsIn(indexer)).toEqual(names);
  expect(await indexer.call('indexStatus', project)).toMatchObject({ state: 'paused', diskBytes: 0 });
  for (const rebuild of [false, true]) {
    expect(await indexer.update(rebuild)).toMatchObject({ state: 'ready', files: 300 });
    expect(await pathsIn(indexer)).toEqual(names);
  }
});

test("a task sees its own files, wherever the user's have gone, and no link that it makes", async () => {
  const { project, indexer } = await indexerOn({
    ...needles('same.txt', 'users.txt', 'deleted.txt', 'swapped/a.txt'),
    'edited.txt': 'hay\n',
  });
  const root = path.join(project.scratch, 'worktree');
  project.git('worktree', 'add', '--quiet', root);
  project.write('users.txt', 'hay\n');
  project.write('users-new.txt', 'needle\n');
  await indexer.update();
  const asTask = (revision: string) => pathsIn(indexer, indexer.scope({}, { task: { root, revision } }));
  expect(await asTask('1')).toEqual(['deleted.txt', 'same.txt', 'swapped/a.txt', 'users.txt']);

  for (const file of ['edited.txt', 'new.txt']) fs.writeFileSync(path.join(root, file), 'needle\n');
  for (const file of ['deleted.txt', 'swapped']) fs.rmSync(path.join(root, file), { recursive: true });
  fs.symlinkSync(project.path('swapped'), path.join(root, 'swapped'));
  expect(await asTask('1')).toEqual(['same.txt', 'users.txt']);
  expect(await asTask('2')).toEqual(['edited.txt', 'new.txt', 'same.txt', 'users.txt']);
  expect(await pathsIn(indexer)).toEqual(['deleted.txt', 'same.txt', 'swapped/a.txt', 'users-new.txt']);

  const afterEdits = (count: number, ...latest: string[]) =>
    pathsIn(indexer, indexer.scope({}, { task: { root, revision: '2', edits: { count, latest } } }));
  fs.writeFileSync(path.join(root, 'same.txt'), 'straw\n');
  fs.writeFileSync(path.join(root, 'unannounced.txt'), 'needle\n');
  expect(await afterEdits(1, './same.txt')).toEqual(['edited.txt', 'new.txt', 'users.txt']);
  // Two edits of which one is named, so every file is looked at.
  expect(await afterEdits(3, 'same.txt')).toContain('unannounced.txt');
});

// A user namespace has limits of its own, so the machine's stay as they are.
const withFewWatches = [
  '--user',
  '--map-root-user',
  'sh',
  '-c',
  'echo 2 > /proc/sys/user/max_inotify_watches && exec "$@"',
  'sh',
];

test.runIf(spawnSync('unshare', [...withFewWatches, 'true']).status === 0)(
  'without watches it says so, and still sees changes',
  async () => {
    const project = createProject(onTestFinished, needles('a/1.txt', 'b/2.txt', 'c/3.txt'));
    const launcher = path.join(project.scratch, 'node');
    const words = [...withFewWatches, process.execPath].map((word) => `'${word}'`).join(' ');
    fs.writeFileSync(launcher, `#!/bin/sh\nexec unshare ${words} "$@"\n`, { mode: 0o755 });
    const execPath = vi.spyOn(process, 'execPath', 'get').mockReturnValue(launcher);
    const indexer = await startIndexer(project).finally(() => execPath.mockRestore());
    const problems = async () => (await indexer.call('indexStatus', indexer.scope().project)).problems;
    await expect
      .poll(problems, { timeout: 30_000 })
      .toEqual([{ kind: 'notWatching', message: expect.stringContaining('max_user_watches') }]);
    project.write('c/4.txt', 'needle\n');
    await comesToFind(indexer, ['a/1.txt', 'b/2.txt', 'c/3.txt', 'c/4.txt']);
  },
);

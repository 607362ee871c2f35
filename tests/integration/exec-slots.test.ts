import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeFolder, startExecTask } from '../support/exec-task';
import { createProject, type Files } from '../support/project';

const sources = {
  '.gitignore': 'node_modules\nout/\n',
  'same.txt': 'same\n',
  'src/a.txt': 'a\n',
  'lib/b.txt': 'b\n',
  'docs/c.txt': 'c\n',
};

/** A first task with its worktree, and a way to start more on the same worker. */
async function firstTask(files: Files = sources, prepare = (_project: ReturnType<typeof createProject>) => {}) {
  const project = createProject(onTestFinished, files);
  prepare(project);
  const first = await startExecTask(project);
  const warnings = await first.approve();
  async function next() {
    const task = await startExecTask(project, { worker: first.worker });
    await task.approve();
    return task;
  }
  return { project, first, warnings, next, stored: () => fs.readdirSync(first.scope.folders.worktrees) };
}

/** Tells a file that was kept from one that was written again, even in the same inode. */
const identity = (file: string) => fs.statSync(file, { bigint: true }).ctimeNs;

function overwriteUnseen(file: string, content: string) {
  const { atime, mtime } = fs.statSync(file);
  fs.writeFileSync(file, content);
  fs.utimesSync(file, atime, mtime);
}

test('a reused slot keeps untouched files, and nothing that the last task did', async () => {
  const { project, first, next, stored } = await firstTask();
  const fresh = describeFolder(first.path('.'));
  const untouched = identity(first.path('same.txt'));
  const git = (...args: string[]) => execFileSync('git', args, { cwd: first.path('.'), env: project.env });

  overwriteUnseen(first.path('src/a.txt'), 'X\n');
  git('commit', '--all', '--message', 'Hide');
  git('update-index', '--skip-worktree', 'src/a.txt');
  git('init', '--quiet', 'src');
  fs.renameSync(first.path('lib'), first.path('out'));
  fs.symlinkSync(project.path('lib'), first.path('lib'));
  fs.chmodSync(first.path('docs'), 0o700);
  fs.mkdirSync(first.path('empty'));
  execFileSync('mkfifo', [first.path('src/pipe')]);
  await first.removeWorktree();
  // A commit may be the user's work, so its branch stays.
  expect(project.git('branch', '--format=%(subject)')).toBe('Hide\nSave\n');
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);

  const second = await next();
  expect(stored().sort()).toEqual([second.scope.taskId, `${second.scope.taskId}.slot`]);
  expect(identity(second.path('same.txt'))).toBe(untouched);
  expect(fs.readdirSync(second.path('src'))).toEqual(['a.txt']);
  expect(describeFolder(second.path('.'))).toEqual(fresh);
  expect(fs.statSync(second.path('docs')).mode).toBe(fs.statSync(second.path('src')).mode);
  expect(await second.changed()).toEqual([]);
  expect((await second.run('git', ['status', '--porcelain'])).excerpt).toBe('');
  expect(project.read('lib/b.txt')).toBe('b\n');
});

test('what lies below unchanged folders is swept too: in a submodule, and in folders that changed places', async () => {
  const files = { 'a/b/c/deep.txt': '', 'twins/one/x/1.txt': '', 'twins/two/x/2.txt': '', 'vendor/in/note.txt': '' };
  const { first, next } = await firstTask(files, ({ git }) => {
    git('update-index', '--add', '--cacheinfo', `160000,${git('rev-parse', 'HEAD').trim()},vendor/in/module`);
    git('commit', '--message', 'Add a submodule');
  });
  const fresh = describeFolder(first.path('.'));
  for (const file of ['a/b/c/junk', 'vendor/in/module/junk']) fs.writeFileSync(first.path(file), '');
  for (const [from, to] of [
    ['one', 'moved'],
    ['two', 'one'],
    ['moved', 'two'],
  ]) {
    fs.renameSync(first.path(`twins/${from}`), first.path(`twins/${to}`));
  }
  await first.removeWorktree();
  expect(describeFolder((await next()).path('.'))).toEqual(fresh);
});

test('a reused slot follows the new base and its rules for line ends, also for the same task', async () => {
  const { project, first } = await firstTask();
  await first.removeWorktree();
  fs.rmSync(project.path('lib'), { recursive: true });
  project.write('lib', 'now a file\n');
  project.write('src/a.txt', 'mine\n');
  await first.approve();
  expect(describeFolder(first.path('.'))).toEqual(describeFolder(project.root));

  await first.removeWorktree();
  project.write('.gitattributes', '*.txt text eol=crlf\n');
  await first.approve();
  expect(first.read('same.txt')).toBe('same\r\n');
});

test('only packages that changed on either side are copied again', async () => {
  const packages = ['kept', 'patched', 'upgraded', 'uninstalled'];
  const { project, first, next } = await firstTask(sources, ({ write }) => {
    for (const name of packages) write(`node_modules/${name}/index.js`, '1');
    write('lib/node_modules/inner/index.js', '1');
  });
  const kept = identity(first.path('node_modules/kept/index.js'));
  overwriteUnseen(first.path('node_modules/patched/index.js'), 'X');
  for (const added of ['.cache', 'extra']) fs.mkdirSync(first.path(`node_modules/${added}`));
  await first.removeWorktree();
  project.write('node_modules/upgraded/index.js', '2');
  for (const gone of ['node_modules/uninstalled', 'lib']) fs.rmSync(project.path(gone), { recursive: true });

  const second = await next();
  expect(describeFolder(second.path('.'))).toEqual(describeFolder(project.root));
  expect(identity(second.path('node_modules/kept/index.js'))).toBe(kept);
});

test('no build output of an earlier task can stand in for a broken edit', async () => {
  const build = `const fs = require('fs'), age = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (age('out/a') < age('src/a.txt')) fs.cpSync('src/a.txt', 'out/a'), fs.utimesSync('out/a', 4e9, 4e9);
    process.exit(fs.readFileSync('out/a', 'utf8') === 'a\\n' && !process.env.CARGO_TARGET_DIR ? 0 : 1)`;
  const { first, next } = await firstTask(sources, ({ env }) => void (env.CARGO_TARGET_DIR = 'shared'));
  expect((await first.node(build, { isCheck: true })).exitCode).toBe(0);
  await first.removeWorktree();
  const second = await next();
  await second.edit('src/a.txt', 'a', 'broken');
  expect((await second.node(build, { isCheck: true })).exitCode).toBe(1);
});

test('of five workers exactly one gets the free slot, and a kill or a damaged slot stops nobody', async () => {
  const { project, first, stored } = await firstTask();
  const original = identity(first.path('same.txt'));
  await first.removeWorktree();
  const tasks = await Promise.all(Array.from({ length: 5 }, () => startExecTask(project)));
  await Promise.all(tasks.map((task) => task.approve()));
  const inodes = tasks.map((task) => fs.statSync(task.path('same.txt')).ino);
  expect(new Set(inodes).size).toBe(5);
  expect(tasks.filter((task) => identity(task.path('same.txt')) === original)).toHaveLength(1);
  await Promise.all(tasks.map((task) => task.removeWorktree()));

  const home = first.scope.folders.worktrees;
  for (const slot of stored()) fs.writeFileSync(path.join(home, slot, 'index'), 'damaged');
  const watcher = fs.watch(home);
  onTestFinished(() => watcher.close());
  const cutShort = first.approve().catch(() => {});
  await new Promise((resolve) => watcher.once('change', resolve));
  await Promise.all([first.crash(), cutShort]);
  await first.approve();
  expect(describeFolder(first.path('.'))).toEqual(describeFolder(project.root));
});

test('preparing a slot writes nothing in the repository, and the task then gets that slot', async () => {
  const project = createProject(onTestFinished, sources);
  project.write('new.txt', 'untracked\n');
  const before = describeFolder(project.root, []);
  const task = await startExecTask(project);
  await task.worker.call('prepareSlot', { scope: task.scope, othersWaiting: 0 });
  expect(describeFolder(project.root, [])).toEqual(before);

  const home = task.scope.folders.worktrees;
  const prepared = identity(path.join(home, fs.readdirSync(home)[0]!, 'files/same.txt'));
  await task.approve();
  expect(identity(task.path('same.txt'))).toBe(prepared);
  expect(describeFolder(task.path('.'))).toEqual(describeFolder(project.root));
});

test('each of two planning tasks gets one prepared slot, however often it plans, and an ended task keeps none', async () => {
  const project = createProject(onTestFinished, sources);
  const one = await startExecTask(project);
  const other = await startExecTask(project, { worker: one.worker });
  for (const { scope } of [one, other, one]) await one.worker.call('prepareSlot', { scope, othersWaiting: 1 });
  expect(fs.readdirSync(one.scope.folders.worktrees)).toHaveLength(2);

  const afterOneEnded = await startExecTask(project, { worker: one.worker });
  await one.worker.call('prepareSlot', { scope: afterOneEnded.scope, othersWaiting: 1 });
  expect(fs.readdirSync(one.scope.folders.worktrees)).toHaveLength(2);
});

test('an ignored lockfile comes along, and stays out of the change', async () => {
  const { project, first, warnings } = await firstTask({ '.gitignore': '*.lock\n' }, (project) => {
    for (const file of ['Cargo.lock', 'other.lock']) project.write(file, 'mine\n');
    fs.symlinkSync('other.lock', project.path('uv.lock'));
  });
  expect(warnings).toEqual([]);
  expect(fs.readdirSync(first.path('.')).sort()).toEqual(['.git', '.gitignore', 'Cargo.lock']);
  await first.edit('Cargo.lock', 'mine', 'agent');
  expect([await first.changed(), project.read('Cargo.lock')]).toEqual([[], 'mine\n']);
});

describe('.worktreeinclude', () => {
  const list = '.env\n# Local settings\nlocal/*\n!local/big.bin\n';
  const withList = (content: string | Buffer) =>
    firstTask({ '.gitignore': 'local/\n*.log\n', '.worktreeinclude': content }, (project) => {
      for (const file of ['.env', 'local/:设置.json', 'local/big.bin', 'debug.log']) project.write(file, 'mine\n');
      fs.symlinkSync('../.env', project.path('local/link'));
    });

  test('copies ignored files, which never enter the change or outlive the list', async () => {
    const { project, first, warnings, next } = await withList(list);
    expect(warnings).toEqual([expect.stringMatching(/not copied: local\/link\.$/)]);
    expect(fs.readdirSync(first.path('local'))).toEqual([':设置.json']);
    expect(fs.existsSync(first.path('debug.log'))).toBe(false);
    expect(first.read('.env')).toBe('mine\n');
    await expect(first.tool('read_file', { path: '.env' })).rejects.toMatchObject({
      code: 'SENSITIVE_FILE_ACCESS_DENIED',
    });
    await first.edit('local/:设置.json', 'mine', 'agent');
    await first.tool('delete_file', { path: '.gitignore' });
    expect(await first.changed()).toEqual(['delete .gitignore']);
    expect(await first.changed()).toEqual(['delete .gitignore']);
    expect(project.read('local/:设置.json')).toBe('mine\n');

    await first.removeWorktree();
    fs.rmSync(project.path('.worktreeinclude'));
    expect(fs.readdirSync((await next()).path('.')).sort()).toEqual(['.git', '.gitignore']);
  });

  test('may have a byte-order mark and CRLF, and UTF-16 is named as the cause', async () => {
    const { first } = await withList(`\uFEFF${list.replaceAll('\n', '\r\n')}`);
    expect([first.read('.env'), first.read('local/:设置.json')]).toEqual(['mine\n', 'mine\n']);
    expect((await withList(Buffer.from(`\uFEFF${list}`, 'utf16le'))).warnings).toEqual([
      expect.stringContaining('UTF-8'),
    ]);
  });
});

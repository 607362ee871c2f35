import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeFolder, numberedLines, startExecTask } from '../support/exec-task';
import { skipBecause } from '../support/needs';
import { createProject, type Files, type TestProject } from '../support/project';

const notes = { 'notes.txt': numberedLines() };
const repository = (files: Files = notes) => createProject(onTestFinished, files);
const plainFolder = (files: Files = notes) => createProject(onTestFinished, files, { git: false });

const layouts: Record<string, () => { project: TestProject; folder?: string }> = {
  'a repository': () => ({ project: repository() }),
  'a plain folder': () => ({ project: plainFolder() }),
  'a repository without commits': () => {
    const project = plainFolder();
    project.git('init');
    return { project };
  },
  'a subfolder': () => {
    const project = repository({ 'apps/wéb [1]/notes.txt': numberedLines(), 'other.txt': 'other\n' });
    return { project, folder: project.path('apps/wéb [1]') };
  },
  'a subfolder that its repository ignores': () => {
    const project = repository({ '.gitignore': 'scratch/\n', 'scratch/notes.txt': numberedLines() });
    return { project, folder: project.path('scratch') };
  },
  'a linked worktree on a detached HEAD': () => {
    const project = repository();
    const folder = path.join(project.scratch, 'linked');
    project.git('worktree', 'add', '--detach', folder);
    return { project, folder };
  },
};

describe.each(Object.entries(layouts))('%s', (_name, create) => {
  test('goes from an edit to a patch, apply and rollback', async () => {
    const { project, folder = project.root } = create();
    const original = describeFolder(folder);
    const task = await startExecTask(project, { folder });
    await task.worker.call('checkGit', { scope: task.scope });
    expect(await task.approve()).toEqual([]);
    await task.edit('notes.txt', 'line 3;', 'agent');
    await task.tool('create_file', { path: 'docs/说明 "1".md', content: 'new\n' });
    const { changes, ...trees } = await task.snapshot();
    expect(changes).toMatchObject([
      { path: 'docs/说明 "1".md', operation: 'create', additions: 1, deletions: 0 },
      { path: 'notes.txt', operation: 'modify', additions: 1, deletions: 1, hunks: [{ oldStart: 1, oldLines: 6 }] },
    ]);
    expect(describeFolder(folder)).toEqual(original);
    const expected = describeFolder(task.path('.'));

    await task.removeWorktree();
    const patch = task.artifact(await task.worker.call('writePatch', { scope: task.scope, ...trees }));
    execFileSync('git', ['apply', patch], { cwd: folder, env: project.env });
    expect(describeFolder(folder)).toEqual(expected);
    execFileSync('git', ['apply', '--reverse', patch], { cwd: folder, env: project.env });

    expect(await task.worker.call('apply', { scope: task.scope, ...trees })).toEqual(['docs/说明 "1".md', 'notes.txt']);
    expect(describeFolder(folder)).toEqual(expected);
    await task.rollback();
    expect(describeFolder(folder)).toEqual(original);
  });
});

test("the base holds uncommitted work but no untracked secret, and git's own state stays as it was", async () => {
  const project = repository({ ...notes, 'gone.txt': 'gone\n', '.gitignore': '*.log\n' });
  project.write('notes.txt', numberedLines({ 1: 'staged' }));
  project.git('add', '--all');
  project.write('notes.txt', numberedLines({ 1: 'staged', 20: 'unstaged' }));
  for (const file of ['new.txt', '.env', 'debug.log']) project.write(file, `${file}\n`);
  fs.rmSync(project.path('gone.txt'));
  const gitState = () => describeFolder(project.path('.git'), ['objects', 'forgepilot', 'worktrees']);
  const before = gitState();

  const task = await startExecTask(project);
  await task.approve();
  const { branch, baseTree } = task.scope.worktree!;
  expect(branch).toBe(`forgepilot/${task.scope.taskId.slice(0, 8)}`);
  expect(project.git('ls-tree', '--name-only', branch)).toBe('.gitignore\nnew.txt\nnotes.txt\n');
  expect(project.git('rev-parse', `${branch}^{tree}`).trim()).toBe(baseTree);
  expect(task.read('notes.txt')).toBe(project.read('notes.txt'));
  await task.edit('notes.txt', 'unstaged', 'agent');
  const { tree } = await task.snapshot();
  await task.apply();
  await task.removeWorktree();
  expect(gitState()).toEqual(before);
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\n');
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);

  project.git('gc', '--quiet', '--prune=now');
  expect(project.git('show', `${tree}:notes.txt`)).toContain('agent');

  const fromHead = await startExecTask(project, { worker: task.worker });
  await fromHead.approve('head');
  expect([fromHead.read('notes.txt'), fromHead.read('gone.txt')]).toEqual([numberedLines(), 'gone\n']);
});

test('a merge in progress is taken as it stands on disk', async () => {
  const project = repository();
  project.git('switch', '--create', 'side');
  project.write('notes.txt', 'side\n');
  project.commit();
  project.git('switch', 'main');
  project.write('notes.txt', 'main\n');
  project.commit();
  expect(() => project.git('merge', 'side')).toThrow();
  const task = await startExecTask(project);
  await task.approve();
  expect(task.read('notes.txt')).toBe(project.read('notes.txt'));
  expect(project.git('status', '--porcelain')).toBe('UU notes.txt\n');
});

test('files outside a sparse checkout do not count as deleted', async () => {
  const project = repository({ 'in/a.txt': 'a\n', 'out/b.txt': 'b\n' });
  project.git('sparse-checkout', 'set', '--sparse-index', 'in');
  const task = await startExecTask(project);
  await task.approve();
  await task.edit('in/a.txt', 'a', 'A');
  expect(await task.changed()).toEqual(['modify in/a.txt']);
  expect(await task.apply()).toEqual(['in/a.txt']);
  expect(project.git('ls-tree', '-r', '--name-only', task.scope.worktree!.baseTree)).toContain('out/b.txt');
});

test('a plain folder leaves out build output, and a task outlives a later git init', async () => {
  const project = plainFolder({
    ...notes,
    'dist/app.js': '',
    'src/build/a.js': '',
    'target/debug/app': '',
    '.env': 'A=1',
  });
  const task = await startExecTask(project);
  expect(await task.approve('head')).toEqual([expect.stringContaining('no commit')]);
  expect(fs.readdirSync(task.path('.')).sort()).toEqual(['.git', 'notes.txt', 'src']);
  expect(project.exists('.git')).toBe(false);
  await task.edit('notes.txt', 'line 3;', 'agent');
  project.git('init');
  expect(await task.apply()).toEqual(['notes.txt']);
});

test('too much untracked data is refused before any of it is stored', async () => {
  const project = plainFolder();
  for (let part = 0; part < 22; part++) {
    project.write(`data/${part}.bin`, '');
    fs.truncateSync(project.path(`data/${part}.bin`), 49 * 1024 * 1024);
  }
  const task = await startExecTask(project);
  await expect(task.approve()).rejects.toMatchObject({
    code: 'SNAPSHOT_FAILED',
    detail: expect.stringContaining('.gitignore'),
  });
});

test.each([repository, plainFolder])('five workers share one project (%#)', async (create) => {
  const project = create();
  project.write('untracked.txt', 'mine\n');
  const rows = [2, 10, 18, 26, 34];
  const tasks = await Promise.all(rows.map(() => startExecTask(project)));
  await Promise.all(tasks.map((task) => task.approve()));
  await Promise.all(tasks.map((task, at) => task.edit('notes.txt', `line ${rows[at]};`, 'agent').then(task.snapshot)));
  for (const task of tasks) await task.apply();
  await Promise.all(tasks.map((task) => task.removeWorktree()));
  expect(project.read('notes.txt')).toBe(numberedLines(Object.fromEntries(rows.map((row) => [row, 'agent']))));
});

test('making a worktree again keeps a whole one and replaces a half-made one', async () => {
  const project = repository();
  const task = await startExecTask(project);
  await task.approve();
  await task.edit('notes.txt', 'line 3;', 'agent');
  await task.approve();
  expect(await task.changed()).toEqual(['modify notes.txt']);

  fs.rmSync(path.join(task.scope.folders.task, 'worktree.json'));
  fs.rmSync(task.path('.git'));
  await task.approve();
  expect(task.read('notes.txt')).toBe(numberedLines());

  fs.rmSync(task.path('.'), { recursive: true });
  await expect(task.snapshot()).rejects.toMatchObject({ code: 'SNAPSHOT_FAILED' });
  await task.removeWorktree();
  await task.removeWorktree();
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
});

test('nothing that the repository configures is run, and personal settings do not alter the result', async () => {
  const project = repository({ ...notes, '.gitattributes': '*.txt filter=a=b diff=spy\n' });
  const marker = path.join(project.scratch, 'ran');
  const spy = path.join(project.scratch, 'spy');
  fs.writeFileSync(spy, `#!/bin/sh\necho "$0" >> '${marker}'\ncat\n`, { mode: 0o755 });
  const programs = ['filter.a=b.clean', 'filter.a=b.smudge', 'core.fsmonitor', 'diff.external', 'diff.spy.textconv'];
  for (const key of [...programs, 'gpg.program']) project.git('config', key, spy);
  const flags = [
    'filter.a=b.required',
    'commit.gpgSign',
    'log.showSignature',
    'diff.noPrefix',
    'diff.suppressBlankEmpty',
  ];
  for (const key of flags) project.git('config', key, 'true');
  project.git('config', 'color.ui', 'always');
  for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction']) {
    fs.cpSync(spy, project.path(`.git/hooks/${hook}`));
  }
  project.write('notes.txt', numberedLines({ 20: 'mine' }));
  const gitFolder = describeFolder(project.path('.git'));

  vi.stubEnv('GIT_CONFIG_COUNT', 'not a number');
  onTestFinished(() => void vi.unstubAllEnvs());
  const task = await startExecTask(project);
  vi.unstubAllEnvs();
  task.scope.env = { ...project.env, GIT_DIR: '/nowhere', GIT_EXTERNAL_DIFF: spy, EDITOR: spy, PAGER: spy };
  expect(await task.tool('get_git_status')).toBe('modify notes.txt');
  expect(await task.tool('get_git_diff')).toContain('+++ b/notes.txt\n@@ -17,7 +17,7 @@');
  expect(await task.tool('get_git_log')).toMatch(/^\w+ \d{4}-\d\d-\d\d Tester: Save$/);
  expect(describeFolder(project.path('.git'))).toEqual(gitFolder);
  expect(await task.changed()).toEqual(['modify notes.txt']);

  expect(await task.approve()).toEqual([expect.stringContaining('filter "a=b"')]);
  await task.edit('notes.txt', 'line 3;', 'agent');
  await task.apply();
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'agent', 20: 'mine' }));
  expect(fs.existsSync(marker)).toBe(false);
});

test('missing git, a broken repository and a missing folder each name their cause', async () => {
  const project = repository();
  const { worker, scope } = await startExecTask(project);
  await expect(worker.call('checkGit', { scope: { ...scope, env: { PATH: project.scratch } } })).rejects.toMatchObject({
    code: 'PROCESS_START_FAILED',
    detail: expect.stringContaining('Install git'),
  });
  await expect(
    worker.call('checkGit', { scope: { ...scope, projectPath: project.path('gone') } }),
  ).rejects.toMatchObject({
    code: 'PROJECT_NOT_FOUND',
  });
  project.write('.git/config', '[broken');
  await expect(worker.call('checkGit', { scope })).rejects.toMatchObject({
    code: 'GIT_OPERATION_FAILED',
    message: expect.stringContaining('bad config'),
  });
  expect(fs.existsSync(path.join(project.scratch, 'data folder'))).toBe(false);
});

describe('dependencies', () => {
  test('node_modules are copied, and workspace links lead into the worktree', async () => {
    const project = repository({
      '.gitignore': 'node_modules/\n',
      'packages/math/index.js': "module.exports = require('five') - 1;\n",
    });
    project.write('packages/math/node_modules/five/index.js', 'module.exports = 5;\n');
    project.write('node_modules/.cache/stale.js', '');
    fs.symlinkSync('../packages/math', project.path('node_modules/math'));
    fs.symlinkSync(project.path('packages/math'), project.path('node_modules/pinned'));
    fs.symlinkSync(project.scratch, project.path('node_modules/elsewhere'));
    const task = await startExecTask(project);
    expect(await task.approve()).toEqual([expect.stringMatching(/out of the worktree.*: node_modules\/elsewhere\.$/)]);
    await task.edit('packages/math/index.js', '- 1', '+ 1');
    expect((await task.node("console.log(require('math'), require('pinned'))")).excerpt).toBe('6 6\n');
    expect(fs.existsSync(task.path('node_modules/.cache'))).toBe(false);

    fs.appendFileSync(task.path('packages/math/node_modules/five/index.js'), '// changed');
    expect(project.read('packages/math/node_modules/five/index.js')).toBe('module.exports = 5;\n');
    expect(await task.changed()).toEqual(['modify packages/math/index.js']);
  });

  test("a Python environment has the user's packages and the worktree's source", async () => {
    if (spawnSync('python3', ['-c', 'import venv']).status !== 0) skipBecause('python3 with venv is not installed.');
    const project = repository({
      'lib/shop/__init__.py': 'import five\nfrom . import _version\nvalue = five.value - 1\n',
      '.gitignore': '_version.py\n',
    });
    project.write('lib/shop/_version.py', '');
    execFileSync('python3', ['-m', 'venv', '--without-pip', project.path('.venv')]);
    const packages = `.venv/lib/${fs.readdirSync(project.path('.venv/lib'))[0]}/site-packages`;
    project.write(`${packages}/five.py`, 'value = 5\n');
    project.write(`${packages}/shop.pth`, `${project.path('lib')}\n`);
    project.write(`${packages}/early.pth`, 'import five\n');
    const script = `#!${project.path('.venv/bin/python')}\nimport shop, sys\nprint(shop.value, sys.prefix)\n`;
    fs.writeFileSync(project.path('.venv/bin/report'), script, { mode: 0o755 });
    const original = describeFolder(project.root);

    const task = await startExecTask(project);
    expect(await task.approve()).toEqual([]);
    await task.edit('lib/shop/__init__.py', '- 1', '+ 1');
    expect((await task.run('report', [])).excerpt).toBe(`6 ${task.path('.venv')}\n`);
    expect(await task.changed()).toEqual(['modify lib/shop/__init__.py']);
    expect(describeFolder(project.root)).toEqual(original);
  });

  test('whatever could mislead a check is a warning', async () => {
    const project = repository({
      'package.json': JSON.stringify({ dependencies: { five: '1' } }),
      '.gitattributes': '*.psd filter=lfs\n',
    });
    const head = project.git('rev-parse', 'HEAD').trim();
    project.git('update-index', '--add', '--cacheinfo', `160000,${head},vendor/lib`);
    project.git('init', 'nested');
    project.write('huge.bin', '');
    fs.truncateSync(project.path('huge.bin'), 51 * 1024 * 1024);
    const task = await startExecTask(project);
    const expected = [/Nested.*nested\//, /50 MB.*huge\.bin/, /Submodules.*vendor\/lib/, /LFS/, /no node_modules/];
    expect(await task.approve()).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    await expect(task.tool('create_file', { path: 'vendor/lib/a.c', content: '' })).rejects.toThrow('submodule');
    expect(await task.changed()).toEqual([]);
  });
});

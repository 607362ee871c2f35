import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startTask } from '../support/branch-task';
import { numberedLines } from '../support/exec-task';
import { needPrograms } from '../support/needs';
import type { TestProject } from '../support/project';

interface Layout {
  name: string;
  prepare(project: TestProject): unknown;
  /** The folder that is opened. */
  folder?: string;
  file?: string;
  lineEnd?: string;
  isDetached?: boolean;
}

const personalSettings = {
  'diff.noPrefix': 'true',
  'diff.renames': 'false',
  'diff.context': '0',
  'color.ui': 'always',
  'format.pretty': 'oneline',
  'log.showSignature': 'true',
  'log.mailmap': 'true',
  'log.decorate': 'full',
  'i18n.commitEncoding': 'ISO-8859-1',
  'commit.cleanup': 'strip',
  'merge.conflictStyle': 'diff3',
  'core.abbrev': '4',
  'core.splitIndex': 'true',
  'feature.manyFiles': 'true',
};

function startOver(project: TestProject, ...initFlags: string[]) {
  fs.rmSync(project.path('.git'), { recursive: true });
  project.git('init', ...initFlags);
}

const layouts: Layout[] = [
  {
    name: 'a subfolder, with unusual names',
    folder: 'apps/wéb [1]',
    file: '-新 "a"\t*\n\\b.txt',
    prepare: (project) => project.write('other.txt', 'uncommitted, outside the project\n'),
  },
  {
    name: 'a linked worktree',
    folder: '../linked',
    prepare: (project) => project.git('worktree', 'add', '-b', 'side', '../linked'),
  },
  {
    name: 'a detached HEAD in a SHA-256 repository',
    isDetached: true,
    prepare(project) {
      startOver(project, '--object-format=sha256');
      project.commit();
      project.git('switch', '--detach');
    },
  },
  {
    name: 'autocrlf and personal settings',
    lineEnd: '\r\n',
    prepare(project) {
      const settings = { ...personalSettings, 'core.autocrlf': 'true' };
      for (const [key, value] of Object.entries(settings)) project.git('config', '--global', key, value);
      fs.rmSync(project.path('notes.txt'));
      project.git('checkout', '--', '.');
    },
  },
];

test.each(layouts)('every way out works in $name', async (layout) => {
  const { prepare, folder = '', file = 'notes.txt', lineEnd = '\n', isDetached } = layout;
  const inProject = path.join(folder, file);
  const files = { [folder.startsWith('..') ? file : inProject]: numberedLines(), 'other.txt': 'other\n' };
  const { project, task, branch, git, patch, commit, pick } = await startTask(
    files,
    (project) => (prepare(project), project.write(inProject, numberedLines({ 20: 'mine' }, lineEnd))),
    folder,
  );
  await task.edit(file, 'line 3;', 'task');
  await task.edit(file, 'line 30;', 'rejected');
  const selection = { hunks: [(await task.snapshot()).changes[0]!.hunks[0]!.id] };
  const merged = numberedLines({ 3: 'task', 20: 'mine' }, lineEnd);
  const stored = (revision: string) => git('cat-file', 'blob', `${revision}:./${file}`);
  const status = git('status', '--porcelain');

  const exported = await patch(selection);
  git('apply', exported);
  expect(project.read(inProject)).toBe(merged);
  git('apply', '--reverse', exported);

  const made = await commit(selection, 'Déjà 完成\n\n# Stays');
  expect(git('cat-file', 'commit', branch)).toMatch(/\+\d{4}\n\nDéjà 完成\n\n# Stays\n$/);
  expect(await commit(selection, 'Déjà 完成\n\n# Stays')).toEqual(made);
  expect(stored(branch)).toBe(numberedLines({ 3: 'task' }));
  expect(git('diff-tree', '-r', '-z', '--name-only', 'HEAD', branch).split('\0')).toHaveLength(2);

  git('commit', '--allow-empty', '--message', 'Later');
  expect(await pick(selection)).toEqual({
    id: git('rev-parse', 'HEAD').trim(),
    branch: isDetached ? null : git('symbolic-ref', '--short', 'HEAD').trim(),
  });
  expect(git('rev-list', '--count', 'HEAD')).toBe('3\n');
  expect(stored('HEAD')).toBe(numberedLines({ 3: 'task' }));
  expect(project.read(inProject)).toBe(merged);
  expect(git('status', '--porcelain')).toBe(status);
});

test('in a repository without commits, new files make the first commit and uncommitted ones stay out', async () => {
  const { project, task, patch, commit, pick } = await startTask(
    { 'staged.txt': 'mine\n', 'untracked.txt': 'mine\n' },
    (project) => (startOver(project), project.git('add', 'staged.txt')),
  );
  await task.tool('create_file', { path: 'new.txt', content: 'task\n' });
  await task.edit('untracked.txt', 'mine', 'ours');
  project.git('apply', '--check', await patch());
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'uncommittedWork', paths: ['untracked.txt'] } });

  expect(await pick({ files: ['new.txt'] })).toMatchObject({ branch: 'main' });
  expect(project.git('ls-tree', '--name-only', 'HEAD')).toBe('new.txt\n');
  expect(project.git('status', '-s')).toBe('A  staged.txt\n?? untracked.txt\n');
});

test('a subfolder that its repository ignores is exported, and cannot be committed', async () => {
  const files = { '.gitignore': 'scratch/\n', 'scratch/notes.txt': 'old\n' };
  const { project, task, git, patch, commit } = await startTask(files, undefined, 'scratch');
  await task.edit('notes.txt', 'old', 'new');
  await expect(commit()).rejects.toThrow('is ignored by its git repository');
  git('apply', await patch());
  expect(project.read('scratch/notes.txt')).toBe('new\n');
});

test('a submodule stays where the user has put it', async () => {
  const gitlink = (project: TestProject, digit: string) =>
    project.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},lib`);
  const { project, task, branch, pick } = await startTask({ 'notes.txt': 'old\n' }, (project) => {
    fs.mkdirSync(project.path('lib'));
    gitlink(project, '1');
    project.git('commit', '--message', 'Add a submodule');
    gitlink(project, '2');
  });
  await task.edit('notes.txt', 'old', 'new');
  await pick();
  expect(project.git('rev-parse', `${branch}:lib`, 'HEAD:lib', ':lib')).toMatch(/^1+\n1+\n2+\n$/);
  expect(project.git('status', '-s')).toBe('M  lib\n');
});

test('a sparse checkout stays sparse, and loses no file that it hides', async () => {
  const files = { 'in/a.txt': 'a\n', 'out/b.txt': 'b\n', 'out/c.txt': 'c\n' };
  const { project, task, commit, pick, state } = await startTask(files);
  await task.edit('in/a.txt', 'a', 'A');
  await task.edit('out/b.txt', 'b', 'B');
  project.git('sparse-checkout', 'set', '--sparse-index', 'in');
  expect(project.git('show', `${(await commit()).id}:out/b.txt`)).toBe('B\n');
  const before = state();
  await expect(pick()).rejects.toMatchObject({ context: { reason: 'sparse', paths: ['out/b.txt'] } });
  expect(state()).toEqual(before);

  await pick({ files: ['in/a.txt'] });
  expect(project.git('ls-files', '-t')).toBe('H in/a.txt\nS out/b.txt\nS out/c.txt\n');
  expect(project.git('status', '-s')).toBe('');
  expect(project.exists('out')).toBe(false);
});

const lfsFiles = { '.gitattributes': '*.dat filter=lfs -text\n', 'notes.txt': 'old\n' };

async function startLfsTask(...installFlags: string[]) {
  needPrograms('git-lfs');
  const started = await startTask(lfsFiles, (project) => {
    // Some systems set LFS up for every user.
    project.env.GIT_CONFIG_NOSYSTEM = '1';
    project.git('lfs', 'install', '--skip-repo', ...installFlags);
    project.write('kept.dat', 'kept\n');
    project.write('gone.dat', 'gone\n');
    project.commit();
  });
  await started.task.edit('notes.txt', 'old', 'new');
  await started.task.tool('create_file', { path: 'new.dat', content: 'large\n' });
  await started.task.tool('delete_file', { path: 'gone.dat' });
  return started;
}

test('an LFS file is committed as a pointer, and reaches the user whole', async () => {
  const { project, pick } = await startLfsTask();
  await pick();
  expect(project.git('show', 'HEAD:new.dat')).toMatch(/^version https:\/\/git-lfs/);
  expect([project.read('new.dat'), project.read('kept.dat')]).toEqual(['large\n', 'kept\n']);
  expect(project.exists('gone.dat')).toBe(false);
  expect(project.git('status', '-s')).toBe('');
});

test('LFS files are refused where only the repository sets LFS up', async () => {
  const { project, commit, pick } = await startLfsTask('--local');
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'filter', paths: ['gone.dat', 'new.dat'] } });
  await pick({ files: ['notes.txt'] });
  expect(project.read('kept.dat')).toBe('kept\n');
  expect(project.git('status', '-s')).toBe('');
});

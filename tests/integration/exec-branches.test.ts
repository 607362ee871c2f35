import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startTask } from '../support/branch-task';
import { numberedLines } from '../support/exec-task';

const notes = { 'notes.txt': numberedLines() };

test('a commit holds the accepted hunks, and none of the uncommitted work under them', async () => {
  const unended = (changes: Record<number, string>) => numberedLines(changes, '\r\n').trimEnd();
  const { project, task, branch, patch, commit } = await startTask(
    { 'notes.txt': unended({}), 'old.txt': numberedLines(), 'gone.txt': 'gone\n' },
    (project) => {
      project.write('notes.txt', unended({ 20: 'mine' }));
      project.write('old.txt', numberedLines({ 1: 'mine' }));
      project.write('untracked.txt', 'mine\n');
    },
  );
  for (const line of [3, 30, 40]) await task.edit('notes.txt', `line ${line};`, 'task');
  await task.tool('rename_file', { from: 'old.txt', to: '新 "name"*.txt' });
  await task.tool('delete_file', { path: 'gone.txt' });
  const [early, , last] = (await task.snapshot()).changes.find(({ path }) => path === 'notes.txt')!.hunks;
  const selection = { files: ['新 "name"*.txt'], hunks: [early!.id, last!.id] };
  const [before, worktreeStatus] = [project.git('status', '-s'), project.git('-C', task.path(''), 'status', '-s')];

  const made = await commit(selection);
  expect(project.git('log', '--format=%s, %an, %cn', branch)).toBe('Do it, Tester, Tester\nSave, Tester, Tester\n');
  expect(project.git('ls-tree', '-z', '--name-only', branch)).toBe('gone.txt\0notes.txt\0新 "name"*.txt\0');
  expect(project.git('show', `${branch}:notes.txt`)).toBe(unended({ 3: 'task', 40: 'task' }));
  expect(project.git('show', `${branch}:新 "name"*.txt`)).toBe(numberedLines());
  expect(project.git('status', '-s')).toBe(before);
  expect(project.git('-C', task.path(''), 'status', '-s')).toBe(worktreeStatus);
  expect(await commit(selection)).toEqual(made);

  project.git('apply', await patch(selection));
  expect(project.read('notes.txt')).toBe(unended({ 3: 'task', 20: 'mine', 40: 'task' }));
  expect(project.exists('gone.txt')).toBe(true);
});

test('a change that builds on uncommitted work is refused until that work is committed', async () => {
  const { project, task, branch, commit } = await startTask({ ...notes, 'undone.txt': 'old\n' }, (project) => {
    project.write('notes.txt', numberedLines({ 20: 'mine' }));
    project.write('undone.txt', 'mine\n');
    project.write('untracked.txt', 'mine\n');
  });
  await task.edit('notes.txt', 'mine', 'ours');
  await task.edit('undone.txt', 'mine', 'old');
  await task.tool('delete_file', { path: 'untracked.txt' });
  for (const file of ['notes.txt', 'undone.txt', 'untracked.txt']) {
    await expect(commit({ files: [file] })).rejects.toMatchObject({
      code: 'PATCH_CONFLICT',
      context: { reason: 'uncommittedWork', paths: [file] },
    });
  }
  project.commit();
  await commit();
  expect(project.git('rev-parse', `${branch}^`)).toBe(project.git('rev-parse', 'HEAD'));
  expect(project.git('diff', '--name-status', 'HEAD', branch)).toBe('M\tnotes.txt\nM\tundone.txt\nD\tuntracked.txt\n');
});

test('a commit needs an identity, runs no hook, signer or filter, and says so', async () => {
  const { project, task, commit } = await startTask({ ...notes, '.gitattributes': '*.vault filter=crypt\n' });
  const ran = path.join(project.scratch, 'ran');
  const program = project.path('.git/hooks/pre-commit');
  fs.mkdirSync(path.dirname(program), { recursive: true });
  fs.writeFileSync(program, `#!/bin/sh\ntouch '${ran}'\n`, { mode: 0o755 });
  project.git('config', 'commit.gpgSign', 'yes');
  project.git('config', 'gpg.program', program);
  project.git('config', 'filter.crypt.clean', `touch '${ran}'`);
  project.git('config', '--global', '--unset', 'user.email');
  await task.edit('notes.txt', 'line 3;', 'task');
  await task.tool('create_file', { path: 'a.vault', content: 'plain\n' });

  await expect(commit()).rejects.toMatchObject({ context: { reason: 'noIdentity' } });
  project.git('config', 'user.email', 'work@example.com');
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'filter', paths: ['a.vault'] } });
  const { id, skipped } = await commit({ files: ['notes.txt'] });
  expect(skipped).toEqual(['hooks', 'signing']);
  expect(project.git('log', '-1', '--format=%ae %ce', id)).toBe('work@example.com work@example.com\n');
  expect(fs.existsSync(ran)).toBe(false);
});

test('a branch with a commit outlives its worktree, a new one and cleaning', async () => {
  const { project, task, branch, commit } = await startTask(notes);
  const tip = () => project.git('rev-parse', branch).trim();
  await task.edit('notes.txt', 'line 3;', 'task');
  const first = await commit();
  project.git('merge', '--ff-only', branch);
  await task.removeWorktree();
  await task.approve();
  expect(tip()).toBe(first.id);

  await task.edit('notes.txt', 'line 30;', 'task');
  project.git('switch', branch);
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'branchCheckedOut' } });
  project.git('switch', 'main');
  await commit();
  project.git('switch', branch);
  project.git('commit', '--amend', '--message', 'Reworded');
  expect((await commit({}, 'Reworded')).id).toBe(tip());
  project.commit();
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'branchMoved' } });

  const theirs = tip();
  project.git('switch', 'main');
  await task.removeWorktree();
  expect(await task.worker.call('deleteOrphan', { scope: task.scope, usedAt: '' })).toBe(true);
  expect(tip()).toBe(theirs);
});

test('a cherry-pick leaves staged, unstaged and untracked work as it was', async () => {
  const { project, task, pick } = await startTask({ ...notes, 'run.sh': 'true\n', 'gone.txt': 'gone\n' });
  await task.edit('notes.txt', 'line 3;', 'task');
  await task.tool('delete_file', { path: 'gone.txt' });
  fs.chmodSync(task.path('run.sh'), 0o755);
  project.write('notes.txt', numberedLines({ 10: 'committed' }));
  project.commit();
  project.write('notes.txt', numberedLines({ 10: 'committed', 20: 'staged' }));
  project.git('add', 'notes.txt');
  project.write('notes.txt', numberedLines({ 10: 'committed', 20: 'staged', 30: 'unstaged' }));
  project.write('untracked.txt', 'mine\n');
  project.write('intended.txt', 'mine\n');
  project.git('add', '--intent-to-add', 'intended.txt');
  const status = project.git('status', '-s');

  const picked = await pick();
  expect(picked).toEqual({ id: project.git('rev-parse', 'HEAD').trim(), branch: 'main' });
  expect(project.git('log', '--format=%s')).toBe('Do it\nSave\nSave\n');
  expect(project.git('diff-files', '--name-only')).toBe('intended.txt\nnotes.txt\n');
  const committed = { 3: 'task', 10: 'committed' };
  expect(project.git('show', 'HEAD:notes.txt')).toBe(numberedLines(committed));
  expect(project.git('show', ':notes.txt')).toBe(numberedLines({ ...committed, 20: 'staged' }));
  expect(project.read('notes.txt')).toBe(numberedLines({ ...committed, 20: 'staged', 30: 'unstaged' }));
  expect(project.git('status', '-s')).toBe(status);
});

test('a cherry-pick that cannot go through writes nothing', async () => {
  const { project, task, pick, state } = await startTask(notes);
  await task.edit('notes.txt', 'line 3;', 'task');
  await task.tool('create_file', { path: 'docs', content: 'task\n' });
  const start = project.git('rev-parse', 'HEAD').trim();
  const overlap = () => project.write('notes.txt', numberedLines({ 3: 'mine' }));
  const obstacles: [cause: RegExp, make: () => unknown][] = [
    [/own changes conflict.* notes.txt/, overlap],
    [/own changes conflict.* docs/, () => project.write('docs', 'mine\n')],
    [
      /staged changes in notes.txt/,
      () => (overlap(), project.git('add', '.'), project.write('notes.txt', numberedLines())),
    ],
    [/branch main in notes.txt/, () => (overlap(), project.commit())],
    [/branch main in docs\/mine.md/, () => (project.write('docs/mine.md', 'mine\n'), project.commit())],
    [/middle of a merge/, () => project.write('.git/MERGE_HEAD', `${start}\n`)],
    [/using your index/, () => project.write('.git/index.lock', '')],
    // This one shows only after the files and the index have been written.
    [/main.lock/, () => project.write('.git/refs/heads/main.lock', '')],
  ];
  for (const [cause, make] of obstacles) {
    make();
    const before = state();
    await expect(pick()).rejects.toThrow(cause);
    expect(state()).toEqual(before);
    expect(project.exists('.git/CHERRY_PICK_HEAD')).toBe(false);
    expect((await task.recover()).state).toBe('untouched');
    for (const lock of ['index.lock', 'refs/heads/main.lock']) fs.rmSync(project.path(`.git/${lock}`), { force: true });
    project.git('reset', '--hard', start);
    project.git('clean', '-fd');
  }
  await pick();
  expect(project.git('status', '-s')).toBe('');
});

test('a branch named "forgepilot" keeps a task from committing, but not from working', async () => {
  const { project, task, commit } = await startTask(notes, (project) => project.git('switch', '-c', 'forgepilot'));
  await task.edit('notes.txt', 'line 3;', 'task');
  await expect(commit()).rejects.toMatchObject({ context: { reason: 'branchNameTaken' } });
  project.git('branch', '-m', 'trial');
  const { branch } = await commit();
  expect(project.git('show', `${branch}:notes.txt`)).toBe(numberedLines({ 3: 'task' }));
});

test('a rejected deletion does not come in with the file that takes its place', async () => {
  const { task, commit, patch } = await startTask({ docs: 'mine\n' });
  await task.tool('delete_file', { path: 'docs' });
  await task.tool('create_file', { path: 'docs/index.md', content: 'task\n' });
  for (const wayOut of [commit, patch]) {
    await expect(wayOut({ files: ['docs/index.md'] })).rejects.toMatchObject({ context: { paths: ['docs'] } });
  }
  await commit({ files: ['docs', 'docs/index.md'] });
});

test('a cherry-pick keeps the mark that hides local edits to a file', async () => {
  const { project, task, pick } = await startTask(notes);
  await task.edit('notes.txt', 'line 3;', 'task');
  project.git('update-index', '--assume-unchanged', 'notes.txt');
  project.write('notes.txt', numberedLines({ 20: 'private' }));
  await pick();
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task', 20: 'private' }));
  expect(project.git('ls-files', '-v')).toBe('h notes.txt\n');
});

import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import which from 'which';
import { connectClient, startBench } from '../support/client';
import { numberedLines } from '../support/exec-task';
import { edits, plans, says } from '../support/model-server';

async function finishedTask(options: { git?: boolean } = {}) {
  const files = { 'notes.txt': numberedLines(), 'latin.txt': Buffer.from('caf\xe9\n', 'latin1') };
  const coder = [
    edits('notes.txt', 'line 3;', 'early'),
    edits('notes.txt', 'line 30;', 'late'),
    says('Both are done.'),
    edits('notes.txt', 'line 12;', 'more'),
  ];
  const bench = await startBench({ files, script: { planner: [plans(['*.txt'])], coder }, ...options });
  const task = await bench.client.runTask({ goal: 'reword the notes' });
  return { ...bench, task, id: task.id, late: task.changes[0]!.hunks[1]!.id };
}

test('the accepted part is exported byte for byte, also from a folder without git, which cannot commit', async () => {
  const { json, project, task, id, late } = await finishedTask({ git: false });
  fs.appendFileSync(path.join(task.worktree!, 'latin.txt'), Buffer.from('th\xe9\n', 'latin1'));
  await json(['choose', id, '--reject', late]);
  expect((await json(['diff', id])).patch).toContain('+late');
  expect((await json(['diff', id, '--accepted'])).patch).not.toContain('+late');

  const saved = await json(['export', id]);
  expect(saved).toEqual({
    path: project.path(`forgepilot-${id.slice(0, 8)}.patch`),
    bytes: expect.any(Number),
    exit: 0,
  });
  project.git('apply', saved.path);
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'early' }));
  expect(fs.readFileSync(project.path('latin.txt'), 'latin1')).toBe('caf\xe9\nth\xe9\n');
  expect((await json(['export', id, '-o', 'notes.txt'])).error.message).toContain('exists already');
  expect((await json(['keep', id])).error.context).toEqual({ reason: 'noRepository' });
});

test('a task that works in place has no branch, and can only be exported', async () => {
  const script = { planner: [plans(['*.txt'])], coder: [edits('notes.txt', 'line 3;', 'early')] };
  const { json, client } = await startBench({ files: { 'notes.txt': numberedLines() }, script });
  await json(['worktrees', 'in-place', 'on']);
  const { id: taskId } = await client.runTask();
  for (const way of ['previewCommit', 'commit', 'keep', 'cherryPick'] as const) {
    await expect(client.call(`branches.${way}`, { taskId })).rejects.toMatchObject({ context: { reason: 'inPlace' } });
  }
  expect((await json(['diff', taskId, '--accepted'])).patch).toContain('+early');
});

test('a commit is drafted, survives an update, is replaced, is kept and is added to', async () => {
  const { json, run, client, project, task, id, late } = await finishedTask();
  const branch = task.branch!;
  expect(await json(['commit', id, '--preview'])).toMatchObject({
    message: 'Reword the notes\n\nBoth are done.',
    author: 'Tester <tester@example.com>',
    currentBranch: 'main',
  });
  await expect(client.call('branches.commit', { taskId: id, message: ' \n' })).rejects.toThrow('is empty');
  const first = await json(['commit', id, '--message=--amend "it" $HOME']);
  expect(first).toMatchObject({ exit: 0, status: 'awaitingPatchApproval', commit: { branch, state: 'committed' } });

  await client.call('tasks.update', { taskId: id });
  await client.settled(id);
  expect(project.git('rev-parse', branch).trim()).toBe(first.commit.id);
  await client.call('tasks.choose', { taskId: id, excluded: { files: [], hunks: [late] } });
  expect((await run(['keep', id])).stdout).toContain(`Committed on ${branch}`);
  expect(await client.call('tasks.get', { taskId: id })).toMatchObject({
    status: 'completed',
    worktree: null,
    applied: null,
    commit: { state: 'kept' },
  });
  await client.call('worktrees.clean', {});
  expect(project.git('log', '--format=%s', branch)).toBe('--amend "it" $HOME\nSave\n');
  expect(project.git('show', `${branch}:notes.txt`)).toBe(numberedLines({ 3: 'early' }));
  expect(project.git('status', '-s')).toBe('');
  expect(fs.existsSync(task.worktree!)).toBe(false);

  expect(await json(['send', id, 'One more'])).toMatchObject({ id, status: 'awaitingPatchApproval' });
  await client.call('branches.keep', { taskId: id });
  expect(project.git('show', `${branch}:notes.txt`)).toBe(numberedLines({ 3: 'early', 12: 'more' }));
});

test('a cherry-pick ends the task, and a rollback leaves its commit', async () => {
  const bench = await finishedTask();
  const { run, client, project, task, id: taskId } = bench;
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  await expect(viewer.call('branches.cherryPick', { taskId })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  fs.writeFileSync(path.join(task.worktree!, 'by hand.txt'), 'mine\n');
  await expect(client.call('branches.cherryPick', { taskId })).rejects.toThrow('has been edited');

  project.write('notes.txt', numberedLines({ 3: 'mine' }));
  await expect(client.call('branches.cherryPick', { taskId })).rejects.toMatchObject({ code: 'PATCH_CONFLICT' });
  expect(await client.call('tasks.get', { taskId })).toMatchObject({
    status: 'awaitingPatchApproval',
    commit: { state: 'committed' },
  });
  project.write('notes.txt', numberedLines({ 15: 'mine' }));
  expect((await run(['cherry-pick', taskId])).stdout).toMatch(/Cherry-picked onto main[^]*the commit stays/);
  const head = project.git('rev-parse', 'HEAD');
  expect(project.git('rev-parse', task.branch!)).toBe(head);

  await client.call('tasks.rollback', { taskId });
  expect(project.read('notes.txt')).toBe(numberedLines({ 15: 'mine' }));
  expect(project.git('rev-parse', 'HEAD')).toBe(head);
});

test.skipIf(process.platform === 'win32').each([
  ['the worker', 'before'],
  ['the worker and the broker', 'before'],
  ['the worker and the broker', 'after'],
])('a cherry-pick can be finished when %s died %s HEAD moved', async (victims, when) => {
  const { json, client, project, id } = await finishedTask();
  project.write('notes.txt', numberedLines({ 15: 'staged' }));
  project.git('add', '.');
  const [bin, git] = [path.join(project.scratch, 'bin'), await which('git')];
  const pids = [victims.includes('broker') && client.brokerPid, await client.workerPid('exec', null)].filter(Boolean);
  fs.mkdirSync(bin);
  const dying = `mkdir "$0.died" || exec '${git}' "$@"; ${when === 'after' ? `'${git}' "$@";` : ''} kill -9 ${pids.join(' ')}`;
  const script = `#!/bin/sh\ncase "$*" in *"cherry-pick (ForgePilot)"*) ${dying};; *) exec '${git}' "$@";; esac\n`;
  fs.writeFileSync(path.join(bin, 'git'), script, { mode: 0o755 });

  let task = await json(['cherry-pick', id], { PATH: bin + path.delimiter + project.env.PATH });
  expect(fs.existsSync(path.join(bin, 'git.died'))).toBe(true);
  if (victims.includes('broker')) {
    expect(await json(['show', id])).toMatchObject({ status: 'completed', commit: { state: 'picking' } });
    task = await json(['cherry-pick', id]);
  }
  expect(task).toMatchObject({ status: 'completed', applied: ['notes.txt'], commit: { state: 'picked' } });
  expect(project.git('log', '--format=%s')).toBe('Reword the notes\nSave\n');
  expect(project.git('show', 'HEAD:notes.txt')).toBe(numberedLines({ 3: 'early', 30: 'late' }));
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'early', 15: 'staged', 30: 'late' }));
  expect(project.git('status', '-s')).toBe('M  notes.txt\n');
});

test('a cherry-pick that died before its first write leaves nothing to finish after an apply', async () => {
  const { json, run, home, id } = await finishedTask();
  await json(['commit', id]);
  await run(['stop']);
  const picking = `UPDATE tasks SET writing = 'apply', "commit" = json_set("commit", '$.state', 'picking')`;
  new Database(path.join(home, 'forgepilot.db')).exec(picking).close();
  expect(await json(['apply', id])).toMatchObject({ status: 'completed', commit: { state: 'committed' } });
});

import fs from 'node:fs';
import { expect, test } from 'vitest';
import { endlessScript, startBench } from '../support/client';
import { numberedLines } from '../support/exec-task';
import { calls, edits, plans, says, stall } from '../support/model-server';

const editLine = (line, text = 'task') => edits('notes.txt', `line ${line};`, text);
const runs = (script) => calls('run_command', { program: 'node', args: [script] });
const listed = ({ changes }) => changes.map(({ operation, path }) => `${operation} ${path}`);

async function inPlaceBench(coder, { files = {}, git = true, tasks = 1 } = {}) {
  const planner = Array(tasks).fill(plans(['**'], ['node tool.js']));
  const all = { 'notes.txt': numberedLines(), '.gitignore': 'local/\n', ...files };
  const bench = await startBench({ files: all, git, script: { planner, coder } });
  expect(await bench.json(['worktrees', 'in-place', 'on'])).toMatchObject({ inPlace: true });
  return bench;
}

test.each([true, false])('edits go to the own files, and a rollback restores their bytes (git: %s)', async (git) => {
  const mixed = '\uFEFFone\r\ntwo\nthree';
  const { client, project } = await inPlaceBench(
    [
      edits('mixed.txt', 'two', 'TWO'),
      calls('create_file', { path: 'new/deep/a.txt', content: 'new\n' }),
      edits('local/own.txt', 'ignored', 'edited'),
      calls('rename_file', { from: 'notes.txt', to: 'moved.txt' }),
    ],
    { git, files: { '.gitattributes': '* text=auto\n', 'local/own.txt': 'ignored\n' } },
  );
  project.write('mixed.txt', mixed);
  fs.chmodSync(project.path('mixed.txt'), 0o600);
  const status = git && project.git('status', '--porcelain', '--branch');

  const task = await client.runTask({ approval: 'auto' });
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', inPlace: true, worktree: null, branch: null });
  expect(task.actions).toEqual(['send', 'cancel', 'apply', 'rollback', 'restore']);
  expect(listed(task)).toEqual([
    'modify local/own.txt',
    'modify mixed.txt',
    'rename moved.txt',
    'create new/deep/a.txt',
  ]);
  expect(project.read('mixed.txt')).toBe(mixed.replace('two', 'TWO'));
  expect(await client.call('worktrees.list', {})).toEqual([]);

  await client.call('tasks.rollback', { taskId: task.id });
  expect(['mixed.txt', 'local/own.txt', 'notes.txt'].map(project.read)).toEqual([mixed, 'ignored\n', numberedLines()]);
  expect(fs.statSync(project.path('mixed.txt')).mode & 0o777).toBe(0o600);
  expect(['new', 'moved.txt'].filter(project.exists)).toEqual([]);
  expect(git && project.git('status', '--porcelain', '--branch')).toBe(status);

  expect(await client.call('tasks.reapply', { taskId: task.id })).toMatchObject({ status: 'completed' });
  expect(['mixed.txt', 'new/deep/a.txt'].map(project.read)).toEqual([mixed.replace('two', 'TWO'), 'new\n']);
  await client.call('tasks.rollback', { taskId: task.id });
  expect(['mixed.txt', 'notes.txt'].map(project.read)).toEqual([mixed, numberedLines()]);
});

test("the user's edits between the task's are in no diff, and survive the rollback of a kept change", async () => {
  const { client, project, json, run } = await inPlaceBench([editLine(3), editLine(10), says('Done.'), editLine(35)]);
  const { id: taskId } = await client.runTask();
  project.write('notes.txt', numberedLines({ 3: 'task', 10: 'mine, over theirs', 20: 'mine' }));
  project.write('other.txt', 'mine\n');
  await client.call('tasks.send', { taskId, text: 'One more' });
  expect(await client.settled(taskId)).toMatchObject({ changes: [{ path: 'notes.txt', additions: 2 }] });
  expect((await run(['diff', taskId])).stdout).not.toMatch(/^[+-]mine/m);

  expect((await json(['apply', taskId, '--file', 'notes.txt'])).error.message).toContain('works in place');
  expect(await json(['apply', taskId])).toMatchObject({ status: 'completed', applied: ['notes.txt'] });
  await json(['rollback', taskId, '--yes']);
  expect(project.read('notes.txt')).toBe(numberedLines({ 10: 'mine, over theirs', 20: 'mine' }));
  expect(project.read('other.txt')).toBe('mine\n');
});

test("a command's writes are the task's, and a check's by-products and newly unignored files are not", async () => {
  const tool = `const fs = require('fs');
    fs.writeFileSync('.gitignore', ''); fs.appendFileSync('draft.txt', 'tool'); fs.rmSync('notes.txt');
    fs.renameSync('local/only.txt', 'only.txt'); fs.mkdirSync('made'); fs.writeFileSync('made/out.txt', 'made');`;
  const check =
    "require('fs').writeFileSync('report.txt', 'ok'); require('fs').writeFileSync('made/out.txt', 'tidy'); require('fs').writeFileSync('mine.txt', 'tidy');";
  const files = { 'tool.js': tool, 'check.js': check, 'local/data.txt': 'data', 'local/only.txt': 'only' };
  const { client, project } = await inPlaceBench([runs('tool.js')], { files });
  project.write('draft.txt', 'uncommitted ');
  project.write('mine.txt', 'untidy');
  const task = await client.runTask({ checks: ['node check.js'] });
  expect(task.verdict).toBe('passed');
  expect(listed(task)).toEqual(['modify .gitignore', 'modify draft.txt', 'create made/out.txt', 'delete notes.txt']);
  const warning = (await client.events(task.id)).find(({ message }) => message?.includes('mine.txt'));
  expect(project.git('show', `${/show (\w+):PATH/.exec(warning.message)[1]}:mine.txt`)).toBe('untidy');

  await client.call('tasks.rollback', { taskId: task.id });
  expect(['draft.txt', 'local/data.txt', 'report.txt'].map(project.read)).toEqual(['uncommitted ', 'data', 'ok']);
  expect(project.read('notes.txt')).toBe(numberedLines());
  expect([project.exists('made'), project.read('only.txt')]).toEqual([false, 'only']);
});

test('a cancelled command leaves its writes to be rolled back', async () => {
  const endless = await endlessScript();
  const files = { 'tool.js': `require('fs').writeFileSync('notes.txt', 'half'); ${endless.source}` };
  const { client, project } = await inPlaceBench([runs('tool.js')], { files });
  const taskId = await client.create();
  await endless.running;
  expect(listed(await client.call('tasks.cancel', { taskId }))).toEqual(['modify notes.txt']);
  await client.call('tasks.rollback', { taskId });
  expect(project.read('notes.txt')).toBe(numberedLines());
});

test("restoring a file keeps the user's edits, and leaves alone a file that the task never wrote", async () => {
  const restoreOther = calls('restore_file', { path: 'other.txt' });
  const { client, project } = await inPlaceBench([editLine(3), restoreOther], { files: { 'other.txt': 'committed' } });
  project.write('other.txt', 'mine');
  const { id: taskId } = await client.runTask();
  project.write('notes.txt', numberedLines({ 3: 'task', 20: 'mine' }));
  expect((await client.call('tasks.restore', { taskId, path: 'notes.txt' })).changes).toEqual([]);
  expect(['notes.txt', 'other.txt'].map(project.read)).toEqual([numberedLines({ 20: 'mine' }), 'mine']);
});

test('after a kill of the broker the edits so far can be rolled back', async () => {
  const stalled = stall();
  const { client, project, json } = await inPlaceBench([editLine(3), stalled.step]);
  const taskId = await client.create();
  await stalled.reached;
  process.kill(client.brokerPid, 'SIGKILL');
  await client.peer.closed;
  expect(await json(['show', taskId])).toMatchObject({ status: 'interrupted', changes: [{ path: 'notes.txt' }] });
  expect((await json(['rollback', taskId, '--preview'])).files).toMatchObject([{ path: 'notes.txt' }]);
  await json(['rollback', taskId, '--yes']);
  expect(project.read('notes.txt')).toBe(numberedLines());
});

test('a second task, and one that starts from the last commit, get worktrees', async () => {
  const coder = [editLine(3), says('Done.'), editLine(20), says('Done.'), editLine(35)];
  const { client, project, run } = await inPlaceBench(coder, { tasks: 3 });
  await client.runTask();
  const second = await client.runTask();
  expect(second).toMatchObject({ inPlace: false, worktree: expect.any(String), changes: [{ additions: 1 }] });

  const third = await client.runTask({ approvePlan: false });
  expect((await run(['show', third.id])).stdout).toContain('Approving it allows, in your own folder');
  await client.call('tasks.approve', { taskId: third.id, base: 'head' });
  expect(await client.settled(third.id)).toMatchObject({ inPlace: false, worktree: expect.any(String) });
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task' }));

  await client.call('tasks.apply', { taskId: second.id });
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task', 20: 'task' }));
});

test("an edit next to the task's line neither hides that line nor makes it the user's", async () => {
  const { client, project, run } = await inPlaceBench([editLine(3), says('Done.'), editLine(35)]);
  const { id: taskId } = await client.runTask();
  project.write('notes.txt', numberedLines({ 3: 'task', 4: 'mine' }));
  expect.soft((await run(['diff', taskId])).stdout).toContain('-line 3;\n+task\n mine\n');
  await client.call('tasks.send', { taskId, text: 'One more' });
  await client.settled(taskId);
  await client.call('tasks.rollback', { taskId });
  expect(project.read('notes.txt')).toBe(numberedLines({ 4: 'mine' }));
});

test("a rollback brings back the user's edit that the task has undone", async () => {
  const { client, project } = await inPlaceBench([editLine(3), says('Done.'), edits('notes.txt', 'mine', 'line 20;')]);
  const { id: taskId } = await client.runTask();
  project.write('notes.txt', numberedLines({ 3: 'task', 20: 'mine' }));
  await client.call('tasks.send', { taskId, text: 'Tidy up' });
  await client.settled(taskId);
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task' }));
  await client.call('tasks.rollback', { taskId });
  expect(project.read('notes.txt')).toBe(numberedLines({ 20: 'mine' }));
});

test('the command line follows a message to a kept change into its new task', async () => {
  const { client, json } = await inPlaceBench([editLine(3), says('Done.'), editLine(30)]);
  const { id } = await client.runTask();
  await client.call('tasks.apply', { taskId: id });
  const next = await json(['send', id, 'One more']);
  expect(next).toMatchObject({ exit: 3, status: 'awaitingPatchApproval', changes: [{ path: 'notes.txt' }] });
  expect(next.id).not.toBe(id);
});

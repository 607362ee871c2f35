import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connectClient, endlessScript, startBench } from '../support/client';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const plan = plans(['greet.js', 'notes.md'], ['node hang.js']);
const note = calls('create_file', { path: 'notes.md', content: 'Notes\n' });
const hang = calls('run_command', { program: 'node', args: ['hang.js'] });
const paths = ({ changes }) => changes.map(({ path }) => path);

test('pause ends the stream and shows the work so far, and resume repeats nothing', async () => {
  const stalled = stall();
  const { client, model } = await startBench({ script: { planner: [plan], coder: [fix, stalled.step, note] } });
  const taskId = await client.create();
  const request = await stalled.reached;
  const paused = await client.call('tasks.pause', { taskId });
  await request.closed;
  expect([paused.status, paths(paused)]).toEqual(['paused', ['greet.js']]);

  await client.call('tasks.resume', { taskId });
  expect(paths(await client.settled(taskId))).toEqual(['greet.js', 'notes.md']);
  expect(model.toolResults('coder')).toHaveLength(2);
});

test('cancel ends a command with its children, and keeps the work', async () => {
  const endless = await endlessScript();
  const { client } = await startBench({
    files: { ...greeter, 'hang.js': endless.source },
    script: { planner: [plan], coder: [fix, hang] },
  });
  const taskId = await client.create();
  await endless.running;
  const cancelled = await client.call('tasks.cancel', { taskId });
  await endless.ended;
  expect([cancelled.status, paths(cancelled), cancelled.actions]).toEqual([
    'cancelled',
    ['greet.js'],
    ['apply', 'rollback', 'choose', 'commit'],
  ]);
});

test('a check that is cut short by a pause is no evidence, and runs again', async () => {
  const endless = await endlessScript();
  const { client, project } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const marker = "process.env.XDG_CACHE_HOME + '/ran'";
  project.write(
    'check.js',
    `const fs = require('fs'); if (!fs.existsSync(${marker})) { fs.writeFileSync(${marker}, ''); ${endless.source} }`,
  );
  const taskId = await client.create();
  await endless.running;
  expect(await client.call('tasks.pause', { taskId })).toMatchObject({
    status: 'paused',
    checks: [],
    verdict: 'notRun',
  });
  await client.call('tasks.resume', { taskId });
  expect((await client.settled(taskId)).verdict).toBe('passed');
});

test.each([
  ['a tool call', 'coder', calls('list_directory')],
  ["the coder's last word", 'coder', says('Done.')],
  ['the review', 'reviewer', calls('submit_review', { summary: 'Fine.', findings: [] })],
])('a message sent during %s reaches the coder before anything is applied', async (_name, role, reply) => {
  const stalled = stall(reply);
  const coder = [fix, role === 'coder' ? stalled.step : says('Done.'), note];
  const { client, model, project } = await startBench({
    script: { planner: [plan], coder, reviewer: role === 'reviewer' ? [stalled.step] : [] },
  });
  const taskId = await client.create({ apply: true });
  await stalled.reached;
  await client.call('tasks.send', { taskId, text: 'Add notes too.' });
  stalled.release();
  expect((await client.settled(taskId)).status).toBe('completed');
  expect(model.transcript('coder')).toContain('Add notes too.');
  expect(project.read('notes.md')).toBe('Notes\n');
});

test('a plan made before the user last wrote is not approved in advance', async () => {
  const stalled = stall(plans(['check.js']));
  const { client } = await startBench({ script: { planner: [stalled.step, plan], coder: [fix] } });
  const taskId = await client.create();
  await stalled.reached;
  await client.call('tasks.send', { taskId, text: 'Leave the test alone.' });
  stalled.release();
  expect((await client.settled(taskId)).plan).toMatchObject({ version: 1, grant: { files: ['greet.js', 'notes.md'] } });
});

test("a follow-up on a finished change is checked and reviewed again, with the task's own model", async () => {
  const bench = await startBench({ script: { planner: [plan], coder: [fix, says('Done.'), note] } });
  const { id: taskId } = await bench.client.runTask();
  const window = await connectClient(bench, { FORGEPILOT_PROVIDER: '', FORGEPILOT_BASE_URL: '', FORGEPILOT_MODEL: '' });
  await window.call('tasks.send', { taskId, text: 'Add notes too.' });
  const task = await window.settled(taskId);
  expect([paths(task), task.verdict]).toEqual([['greet.js', 'notes.md'], 'passed']);
  expect(bench.model.transcript('reviewer')).toMatch(/Add notes too\.[^]*\+Notes/);
});

test('tasks beyond the limit queue, can be cancelled there, and start when a place is free', async () => {
  const stalled = stall(says('First.'));
  const { client } = await startBench({ script: { analyst: [stalled.step, says('Third.')] } });
  await client.call('settings.update', { changes: { maxRunningTasks: 1 } });
  await client.create({ mode: 'analyze' });
  await stalled.reached;
  const [second, third] = [await client.create({ mode: 'analyze' }), await client.create({ mode: 'analyze' })];
  expect((await client.call('tasks.cancel', { taskId: second })).status).toBe('cancelled');
  expect((await client.call('tasks.get', { taskId: third })).status).toBe('queued');
  stalled.release();
  expect((await client.settled(third)).summary).toBe('Third.');
});

test('a command that the model chose before the user wrote is not started', async () => {
  const unplanned = calls('create_file', { path: 'other.md', content: '' });
  const coder = [{ calls: [...unplanned.calls!, ...hang.calls!] }, fix];
  const { client, model } = await startBench({ script: { planner: [plan], coder } });
  const { id: taskId } = await client.runTask();
  await client.call('tasks.send', { taskId, text: 'Stop, and run nothing.' });
  await client.settled(taskId);
  expect(model.toolResults('coder')[1]).toMatch(/^CANCELLED: This command was not run/);
  expect(await client.events(taskId)).not.toContainEqual(expect.objectContaining({ command: 'node hang.js' }));
});

test('a pause does not wait for a search, which is made again on resuming', async () => {
  const endless = await endlessScript();
  const stalled = stall(calls('search_text', { query: 'Goodbye' }));
  const { client, model, project } = await startBench({ script: { analyst: [stalled.step] } });
  const ripgrepPath = path.join(project.scratch, 'slow-rg');
  fs.writeFileSync(ripgrepPath, `#!${process.execPath}\n${endless.source}`, { mode: 0o755 });
  const taskId = await client.create({ mode: 'analyze' });
  await stalled.reached;
  await client.call('settings.update', { changes: { ripgrepPath } });
  stalled.release();
  await endless.running;
  await client.call('tasks.pause', { taskId });
  expect((await client.events(taskId)).map(({ type }) => type)).not.toContain('tool-result');
  await endless.end();

  await client.call('settings.update', { changes: { ripgrepPath: '' } });
  await client.call('tasks.resume', { taskId });
  await client.settled(taskId);
  expect(model.toolResults('analyst')).toEqual([expect.stringContaining('greet.js:1:')]);
});

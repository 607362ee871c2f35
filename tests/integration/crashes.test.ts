import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, endlessScript, startBench } from '../support/client';
import { calls, edits, plans, stall } from '../support/model-server';
import { greeter, tempFolder } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const plan = plans(['greet.js'], ['node hang.js']);
const hang = calls('run_command', { program: 'node', args: ['hang.js'] });

test('a killed agent and a killed indexer are replaced, and the conversation goes on', async () => {
  const stalled = stall();
  const coder = [fix, stalled.step, calls('search_text', { query: 'Hello' })];
  const { client, model } = await startBench({ script: { planner: [plan], coder } });
  const taskId = await client.create();
  await stalled.reached;
  process.kill(await client.workerPid('indexer', null), 'SIGKILL');
  process.kill(await client.workerPid('agent', taskId), 'SIGKILL');
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(model.toolResults('coder')).toEqual([expect.any(String), expect.stringContaining('greet.js:1:')]);
  expect(await client.events(taskId)).toContainEqual(expect.objectContaining({ notice: 'workerRestarted' }));
});

test('an agent that keeps dying fails the task, which can be resumed', async () => {
  let taskId;
  const killAgent = async () => (
    process.kill(await bench.client.workerPid('agent', await taskId), 'SIGKILL'),
    stall().step({})
  );
  const bench = await startBench({ script: { analyst: Array(5).fill(killAgent) } });
  const id = await (taskId = bench.client.create({ mode: 'analyze' }));
  expect(await bench.client.settled(id)).toMatchObject({ status: 'failed', error: { code: 'PROCESS_START_FAILED' } });
  await bench.client.call('tasks.resume', { taskId: id });
  expect((await bench.client.settled(id)).status).toBe('completed');
});

test.each(['exec', 'broker'])(
  'a command whose %s is killed is ended, reported as interrupted, and not run again',
  async (victim) => {
    const endless = await endlessScript();
    const temporary = tempFolder(onTestFinished);
    const bench = await startBench({
      files: { ...greeter, 'hang.js': endless.source },
      script: { planner: [plan], coder: [hang, fix] },
      env: { TMPDIR: temporary, TEMP: temporary },
    });
    let { client } = bench;
    const taskId = await client.create();
    await endless.running;
    const ofVictim = fs.readdirSync(temporary).filter((name) => name.startsWith('forgepilot-'));
    process.kill(victim === 'exec' ? await client.workerPid('exec', taskId) : client.brokerPid, 'SIGKILL');
    await endless.ended;

    if (victim === 'broker') {
      expect(await bench.json(['show', taskId])).toMatchObject({ status: 'interrupted', error: { recoverable: true } });
      client = await connectClient(bench);
      await client.call('tasks.resume', { taskId });
    }
    expect((await client.settled(taskId)).verdict).toBe('passed');
    expect(fs.readdirSync(temporary).filter((name) => ofVictim.includes(name))).toEqual([]);
    expect(bench.model.toolResults('coder')[0]).toContain('This call was interrupted');
    const events = await client.events(taskId);
    expect(events.filter(({ type }) => type === 'command-started').map(({ command }) => command)).toEqual([
      'node hang.js',
      'npm test',
    ]);
    expect(events.filter(({ type }) => type === 'command-finished').map(({ passed }) => passed)).toEqual([false, true]);
  },
);

test('stopping interrupts a running task, and a waiting one waits on', async () => {
  const stalled = stall();
  const { client, json, run } = await startBench({ script: { planner: [plan, stalled.step], coder: [fix] } });
  const waiting = await client.runTask({ approvePlan: false });
  const running = await client.create();
  await stalled.reached;
  await run(['stop']);
  expect((await json(['show', running])).status).toBe('interrupted');
  expect(await json(['approve', waiting.id])).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
});

test('an apply that the broker did not live to record is found in its journal', async () => {
  const { client, json, run, home, project } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const { id } = await client.runTask({ apply: true });
  await run(['stop']);
  // The row as it stands between the last write to the user's files and the commit.
  const unrecorded = "UPDATE tasks SET status = 'awaitingPatchApproval', writing = 'apply', applied = NULL";
  new Database(path.join(home, 'forgepilot.db')).exec(unrecorded).close();
  expect(await json(['show', id])).toMatchObject({ status: 'completed', applied: ['greet.js'] });
  await json(['rollback', id, '--yes']);
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
});

test.each(['stopped', 'killed'])('the work of a task whose broker was %s is shown, and can be applied', async (how) => {
  const stalled = stall();
  const { client, json, run, project } = await startBench({ script: { planner: [plan], coder: [fix, stalled.step] } });
  const taskId = await client.create();
  await stalled.reached;
  if (how === 'stopped') await run(['stop']);
  else process.kill(client.brokerPid, 'SIGKILL');
  await client.peer.closed;
  expect(await json(['show', taskId])).toMatchObject({ status: 'interrupted', changes: [{ path: 'greet.js' }] });
  expect(await json(['apply', taskId])).toMatchObject({ status: 'completed', verdict: 'notRun' });
  expect(project.read('greet.js')).toContain('Hello');
});

test('a change outlives its worktree', async () => {
  const { client, project } = await startBench({ script: { planner: [plan], coder: [fix] } });
  const { id: taskId, worktree } = await client.runTask();
  fs.rmSync(worktree!, { recursive: true });
  await client.call('tasks.send', { taskId, text: 'Go on.' });
  expect((await client.settled(taskId)).error?.code).toBe('SNAPSHOT_FAILED');
  await client.call('tasks.apply', { taskId });
  expect(project.read('greet.js')).toContain('Hello');
});

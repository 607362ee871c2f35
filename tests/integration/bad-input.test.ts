import fs from 'node:fs';
import path from 'node:path';
import { listAllTasks } from '@shared/api/paging';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans, says, startModelServer } from '../support/model-server';
import { textOfAllFiles } from '../support/project';
import { createWorkbench } from '../support/workbench';

const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
const nextStep = expect.stringMatching(/\w/);

test('each mistake gets its code, its cause and the next step, and makes no task', async () => {
  const { json, run } = await createWorkbench(onTestFinished);
  const mistakes = [
    [['-C', 'missing', 'run', 'x'], {}, 'PROJECT_NOT_FOUND', /missing does not exist/],
    [['-C', 'greet.js', 'run', 'x'], {}, 'PROJECT_NOT_FOUND', /is a file/],
    [['run', '  '], {}, 'INVALID_INPUT', /goal is empty/],
    [['run', 'x', '--check', 'a | b'], {}, 'INVALID_INPUT', /shell operator/],
    [['show', '%'], {}, 'TASK_NOT_FOUND', /no task "%"/],
    [['tasks'], { FORGEPILOT_TENANT: '../x' }, 'INVALID_INPUT', /tenant/],
    [['run', 'x'], { FORGEPILOT_BASE_URL: 'localhost:1' }, 'INVALID_INPUT', /not an http/],
    [
      ['run', 'x'],
      { FORGEPILOT_PROVIDER: '', FORGEPILOT_BASE_URL: '', FORGEPILOT_MODEL: '' },
      'MODEL_UNAVAILABLE',
      /No model/,
    ],
  ] as const;
  for (const [args, env, code, cause] of mistakes) {
    expect(await json([...args], env)).toMatchObject({
      exit: 1,
      error: { code, message: expect.stringMatching(cause), detail: nextStep },
    });
  }
  expect((await run(['show', 'nothing'])).stderr).not.toMatch(/\n\s+at /);
  expect((await json(['tasks'])).tasks).toEqual([]);
});

test('an action in the wrong state names the ones that fit, and changes nothing', async () => {
  const { client } = await startBench({ script });
  const task = await client.runTask({ approvePlan: false });
  for (const method of ['tasks.apply', 'tasks.resume', 'tasks.pause'] as const) {
    await expect(client.call(method, { taskId: task.id })).rejects.toMatchObject({
      code: 'INVALID_TASK_STATE',
      detail: expect.stringContaining('approve, reject'),
    });
  }
  await expect(client.call('tasks.send', { taskId: task.id, text: ' ' })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });
  expect(await client.call('tasks.get', { taskId: task.id })).toEqual(task);
});

test('the broker checks whatever arrives against its schema', async () => {
  const { client } = await startBench();
  const refused = (method, params, message) =>
    expect(client.call(method, params)).rejects.toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringMatching(message),
    });
  await refused('tasks.create', { projectId: 'p', goal: 7 }, /goal must be string/);
  await refused('tasks.create', { projectId: 'p', goal: 'x', aply: true }, /aply is not known/);
  await refused('tasks.create', { projectId: 'p', goal: 'x'.repeat(50_001) }, /more than 50000/);
  await refused('artifacts.read', { taskId: 'a', artifact: '../../forgepilot.db', offset: 0 }, /artifact/);
  await refused('settings.update', { changes: { theme: 'blue' } }, /one of system, light, dark/);
  await refused('__proto__', {}, /no method/);
});

test('an unreachable model, a wrong key and missing git each leave a task that can be resumed', async () => {
  const key = 'right-key-for-this-test';
  const { json, project, model: closed, home, run } = await createWorkbench(onTestFinished);
  const model = await startModelServer(onTestFinished, script, { apiKey: key });
  const working = { FORGEPILOT_BASE_URL: model.url, FORGEPILOT_API_KEY: key };
  const failure = (code, cause) => ({
    exit: 1,
    status: 'failed',
    error: { code, message: expect.stringMatching(cause), detail: nextStep, recoverable: true },
  });
  closed.close();

  const task = await json(['run', 'Greet the walrus', '--approve-plan', '--apply'], { PATH: project.scratch });
  expect(task).toMatchObject(failure('PROCESS_START_FAILED', /git/i));
  expect(await json(['resume', task.id])).toMatchObject(failure('MODEL_UNAVAILABLE', /127\.0\.0\.1/));
  const wrongKey = { ...working, FORGEPILOT_API_KEY: 'wrong-key-for-this-test' };
  expect(await json(['resume', task.id], wrongKey)).toMatchObject(failure('MODEL_UNAVAILABLE', /key/));
  expect(await json(['resume', task.id], working)).toMatchObject({ exit: 0, status: 'completed', error: null });

  await run(['stop']);
  expect(textOfAllFiles(home)).not.toContain('key-for-this-test');
  const log = fs.readFileSync(path.join(home, 'logs/broker.log'), 'utf8');
  expect(log).not.toMatch(/walrus|Goodbye/);
  expect(
    log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(
    expect.objectContaining({
      module: 'tasks',
      operation: 'failed',
      task: task.id,
      project: task.projectId,
      errorCode: 'MODEL_UNAVAILABLE',
    }),
  );
});

test('a folder opened through a link is the same project, and begins read-only', async () => {
  const { client, project } = await startBench({ trust: null });
  const link = path.join(project.scratch, 'link');
  fs.symlinkSync(project.root, link);
  const opened = await client.call('projects.open', { path: link });
  expect(opened).toMatchObject({ path: project.root, trust: 'read-only', trustChosenAt: null });
  expect((await client.call('projects.open', { path: `${project.root}/` })).id).toBe(opened.id);
});

test('tenants do not see each other, and a viewer changes nothing', async () => {
  const bench = await startBench({ script });
  const { id: taskId, projectId } = await bench.client.runTask();
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  await expect(stranger.call('tasks.get', { taskId })).rejects.toMatchObject({ code: 'TASK_NOT_FOUND' });
  await expect(stranger.create()).rejects.toMatchObject({ code: 'PROJECT_NOT_TRUSTED' });

  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  expect((await viewer.call('tasks.get', { taskId })).actions).toEqual([]);
  for (const attempt of [
    () => viewer.create(),
    () => viewer.call('tasks.apply', { taskId }),
    () => viewer.call('projects.trust', { projectId, level: 'write' }),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  }
  await bench.client.runTask({ mode: 'analyze' });
  expect([viewer.deltas.length > 0, stranger.deltas.length]).toEqual([true, 0]);
});

test('long tasks and long timelines arrive whole, a page at a time', async () => {
  const long = 'word '.repeat(9000);
  const analyst = [{ ...calls('list_directory'), text: 'a'.repeat(45_000) }, says('b'.repeat(45_000))];
  const { client } = await startBench({ script: { analyst } });
  const tasks = [
    await client.runTask({ mode: 'analyze', goal: long }),
    await client.runTask({ mode: 'analyze', goal: long }),
  ];
  expect((await client.call('tasks.list', {})).tasks).toHaveLength(1);
  expect(await listAllTasks(client.peer)).toEqual(tasks.toReversed());
  expect((await client.call('events.list', { taskId: tasks[0].id, after: 0 })).length).toBeLessThan(tasks[0].sequence);
  expect(await client.events(tasks[0].id)).toHaveLength(tasks[0].sequence);
});

import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { connectClient, processesWith, startBench } from '../support/client';
import { calls, plans } from '../support/model-server';
import { needSandbox } from '../support/needs';
import { greeter, textOfAllFiles } from '../support/project';

const node = (args: string[], more: object = {}) => calls('run_command', { program: 'node', args, ...more });
const server = `require('http').createServer((_, reply) => (console.log('asked'), reply.end('pong'))).listen(4100, 'localhost')`;
const ping = `fetch('http://localhost:4100').then((reply) => reply.text()).then(console.log)`;
const files = { ...greeter, 'server.js': server, 'ping.js': ping };

test('a server outlasts its call and an approval, later commands reach it, and it ends with the work', async () => {
  const marker = randomUUID();
  const serve = node(['server.js', marker], { background: true, port: 4100 });
  const coder = [
    node(['missing.js'], { background: true }),
    serve,
    serve,
    node(['ping.js', 'unplanned']),
    calls('get_command_output', { id: '2' }),
    calls('stop_process', { id: '2' }),
    calls('stop_process', { id: '2' }),
    serve,
    calls('edit_file', { path: 'greet.js', oldText: 'Goodbye', newText: 'Hello' }),
  ];
  const planner = [plans(['greet.js'], ['node missing.js', `node server.js ${marker}`])];
  const { client, model, json, run } = await startBench({ files, script: { planner, coder } });
  const { id, status } = await client.runTask();
  expect(status).toBe('awaitingToolApproval');
  expect((await json(['jobs'])).jobs).toMatchObject([{ taskId: id, id: '2', port: 4100 }]);
  expect((await run(['jobs', id.slice(0, 8)])).stdout).toMatch(/2 +4100 .* node server\.js/);

  await client.call('tasks.approve', { taskId: id });
  expect(await client.settled(id)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(model.toolResults('coder').slice(0, 7)).toEqual(
    [
      'Exit code 1',
      'reach it at localhost:4100.',
      'The job "2" has port 4100',
      'pong',
      'asked',
      'Stopped: node server.js',
      'no running job "2"',
    ].map((text) => expect.stringContaining(text)),
  );
  await expect.poll(() => processesWith(marker), { timeout: 10_000 }).toEqual([]);
});

test('a job ends when the user stops it, cancels its task, or loses the broker', async () => {
  const marker = randomUUID();
  const turn = [node(['server.js', marker], { port: 4100 }), node(['ping.js'])];
  const plan = plans(['greet.js'], [`node server.js ${marker}`]);
  const bench = await startBench({
    files,
    script: { planner: [plan, plan, plan], coder: [...turn, ...turn, ...turn] },
  });
  const { client, json } = bench;
  async function waitingWithJob() {
    const { id } = await client.runTask();
    expect(await processesWith(marker)).toHaveLength(1);
    return id;
  }

  const stopped = await waitingWithJob();
  expect(await json(['jobs', 'stop', stopped, '1'], { FORGEPILOT_TENANT: 'other' })).toMatchObject({ exit: 1 });
  expect(await json(['jobs', 'stop', stopped, '1'])).toMatchObject({ exit: 0, stopped: { id: '1' } });
  expect(await processesWith(marker)).toEqual([]);

  await client.call('tasks.cancel', { taskId: await waitingWithJob() });
  expect(await processesWith(marker)).toEqual([]);

  const lost = await waitingWithJob();
  process.kill(client.brokerPid, 'SIGKILL');
  await client.peer.closed;
  expect(await json(['jobs'])).toEqual({ jobs: [], exit: 0 });
  expect(await processesWith(marker)).toEqual([]);
  expect((await (await connectClient(bench)).events(lost)).at(-1)).toMatchObject({ type: 'command-finished' });
});

test('a lift asks the user, a granted variable is masked, and checks keep what the task was given', async () => {
  await needSandbox();
  const secret = 'made-up-value-7391';
  const check = `require('fs').writeFileSync(require('./report.json'), 'length ' + process.env.SHOP_TOKEN.length);`;
  const show = `console.log(process.env.SHOP_TOKEN, 'proxy', 'HTTP_PROXY' in process.env)`;
  const lift = (): string => `write:${project.path('reports')}`;
  const coder = [
    node(['show.js']),
    node(['show.js'], { envKeys: ['OTHER_TOKEN'] }),
    node(['show.js'], { envKeys: ['UNSET_TOKEN'] }),
    node(['show.js'], { envKeys: ['SHOP_TOKEN'], lift: 'network' }),
    calls('run_check', { kind: 'test' }),
    () => calls('run_check', { kind: 'test', lift: lift() }),
    calls('edit_file', { path: 'greet.js', oldText: 'Goodbye', newText: 'Hello' }),
  ];
  const { client, model, project, home } = await startBench({
    files: { ...greeter, 'check.js': check, 'show.js': show, 'reports/old': '' },
    script: { planner: [plans(['greet.js'], ['node show.js'])], coder },
    env: { SHOP_TOKEN: secret, OTHER_TOKEN: 'other' },
  });
  project.write('report.json', JSON.stringify(project.path('reports/new')));
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  await client.call('access.update', { projectId, changes: { grantedVariables: ['SHOP_TOKEN', 'UNSET_TOKEN'] } });

  const taskId = await client.create();
  for (const scope of ['once', 'task'] as const) {
    expect((await client.settled(taskId)).waitingFor).toMatchObject({ kind: 'tool', why: 'liftRestriction' });
    await client.call('tasks.approve', { taskId, scope });
  }
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(model.toolResults('coder').slice(0, 5)).toEqual(
    [
      'undefined proxy false',
      'has not granted the variable OTHER_TOKEN',
      'UNSET_TOKEN is granted, but not set',
      '[redacted] proxy true',
      `"lift": ${JSON.stringify(lift())}`,
    ].map((text) => expect.stringContaining(text)),
  );
  expect(project.read('reports/new')).toBe(`length ${secret.length}`);
  expect(textOfAllFiles(home)).not.toContain(secret);
});

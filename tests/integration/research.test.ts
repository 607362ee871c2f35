import { expect, test } from 'vitest';
import { MAX_RESEARCH_ROUNDS } from '../../main/research/threads';
import { connectClient, startBench } from '../support/client';
import { calls, edits, fails, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';

const asks = (question: string) => calls('research', { question });
const reads = (path: string) => calls('read_file', { path });
const offered = (request) => request.body.tools.map((tool) => tool.function.name);

test('researchers go three deep, only read, ask like their parent, and return nothing but a summary', async () => {
  const { client, model, project } = await startBench({
    files: { ...greeter, '.env': 'TOKEN=hunter2-hunter2-hunter2\n' },
    script: {
      planner: [plans(['greet.js'])],
      coder: [{ text: 'A private thought.', ...asks('Who greets?') }, edits('greet.js', 'Goodbye', 'Hello')],
      researcher: [
        asks('Second level'),
        asks('Third level'),
        {
          calls: [
            asks('Fourth level'),
            edits('greet.js', 'Goodbye', 'Howdy'),
            calls('run_command', { program: 'node', args: ['check.js'] }),
            reads('.env'),
            reads('check.js'),
          ].flatMap((reply) => reply.calls!),
        },
        says('Deepest.'),
        says('Middle.'),
        says('greet.js:1 greets.'),
      ],
    },
  });
  const waiting = await client.runTask();
  expect(waiting.waitingFor).toMatchObject({ kind: 'tool', tool: 'read_file', why: 'sensitiveFile' });
  await client.call('tasks.approve', { taskId: waiting.id });
  const task = await client.settled(waiting.id);
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(project.read('greet.js')).toContain('Goodbye');

  const requests = model.requests.filter(({ role }) => role === 'researcher');
  expect(requests.map((request) => offered(request).includes('research'))).toEqual([
    true,
    true,
    false,
    false,
    true,
    true,
  ]);
  for (const name of offered(requests[0]))
    expect(name).toMatch(/^(research|load_skill|read_|list_|search_|find_|get_)/);
  expect(requests[3]!.body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
    expect.stringContaining('Researchers go 3 deep'),
    expect.stringContaining('The researcher may not use edit_file'),
    expect.stringContaining('The researcher may not use run_command'),
    expect.stringContaining('TOKEN'),
    expect.stringContaining("require('assert')"),
  ]);
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toMatch(/hunter2|A private thought/);
  expect(model.transcript('coder')).toMatch(/<data-\w+>\ngreet\.js:1 greets\.\n<\/data-/);
  expect(model.transcript('coder')).not.toMatch(/Deepest|Middle/);
  expect(task.usage.inputTokens).toBe(model.requests.length * 100);

  const events = await client.events(task.id);
  const starts = events.flatMap((event) => (event.type === 'tool-start' && event.tool === 'research' ? [event] : []));
  expect(starts.map(({ depth }) => depth)).toEqual([undefined, 1, 2, 3]);
  expect(events).not.toContainEqual(expect.objectContaining({ type: 'assistant-message', role: 'researcher' }));
});

test('a researcher goes on after a pause, a dead agent and a dead broker, and a rewind or a cancel ends it', async () => {
  const stalls = [stall(), stall(), stall(), stall(), stall()] as const;
  const [paused, agentDies, brokerDies, rewound, cancelled] = stalls;
  const bench = await startBench({
    script: {
      planner: [plans(['greet.js'])],
      coder: [asks('Who greets?'), edits('greet.js', 'Goodbye', 'Hello'), says('Done.'), asks('More'), asks('Last')],
      researcher: [
        reads('greet.js'),
        paused.step,
        agentDies.step,
        brokerDies.step,
        says('greet.js'),
        rewound.step,
        cancelled.step,
      ],
    },
  });
  let { client } = bench;
  const taskId = await client.create();
  const { closed } = await paused.reached;
  expect((await client.call('tasks.pause', { taskId })).status).toBe('paused');
  await closed;
  await client.call('tasks.resume', { taskId });
  await agentDies.reached;
  process.kill(await client.workerPid('agent', taskId), 'SIGKILL');
  await brokerDies.reached;
  process.kill(client.brokerPid, 'SIGKILL');
  await client.peer.closed;
  expect((await bench.json(['show', taskId])).status).toBe('interrupted');
  client = await connectClient(bench);
  await client.call('tasks.resume', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(bench.model.toolResults('researcher')).toEqual([expect.stringContaining('Goodbye')]);
  expect(bench.model.toolResults('coder')[0]).toBe('greet.js');
  const started = (await client.events(taskId)).flatMap((event) => (event.type === 'tool-start' ? event.tool : []));
  expect(started.filter((tool) => tool === 'research' || tool === 'read_file')).toEqual(['research', 'read_file']);

  await client.call('tasks.send', { taskId, text: 'Look further' });
  await rewound.reached;
  await client.call('tasks.pause', { taskId });
  expect((await client.call('tasks.rewind', { taskId, checkpoint: 1 })).status).toBe('awaitingPatchApproval');
  await client.call('tasks.send', { taskId, text: 'Look elsewhere' });
  const last = await cancelled.reached;
  expect(last.body.messages.at(-1)!.content).toMatch(/Last$/);
  expect(bench.model.transcript('coder')).not.toContain('Look further');
  expect((await client.call('tasks.cancel', { taskId })).status).toBe('cancelled');
  await last.closed;
});

test('a researcher that never stops, or whose model fails, fails its call and not the task', async () => {
  const searches = Array.from({ length: MAX_RESEARCH_ROUNDS + 3 }, (_, round) =>
    calls('search_text', { query: `word${round}` }),
  );
  const { client, model } = await startBench({
    script: {
      analyst: [asks('Endless'), asks('Broken'), says('I looked myself.')],
      researcher: [...searches, fails(401)],
    },
  });
  expect(await client.runTask({ mode: 'analyze' })).toMatchObject({ status: 'completed' });
  expect(model.toolResults('analyst')).toEqual([
    expect.stringContaining('used up its rounds'),
    expect.stringMatching(/^MODEL_/),
  ]);
  const told = model.requests
    .filter(({ role }) => role === 'researcher')
    .map(({ body }) => body.messages.at(-1)!.content);
  expect(told.findIndex((text) => text.includes('Reply with your summary now'))).toBe(MAX_RESEARCH_ROUNDS + 1);
});

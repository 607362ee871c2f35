// The engine's own cost: a real broker and real workers, and a model on loopback that answers at once.
import { EventEmitter, once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import { findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connectClient } from '../support/client';
import { calls, edits, plans, says, type ScriptedReply, type Step } from '../support/model-server';
import { createWorkbench, type WorkbenchOptions } from '../support/workbench';
import { percentile, timed } from './search/measure';

const FILES = 1000;
const LINES = 200;
const CREATIONS = 25;
const APPROVALS = 25;
const DELTAS = 1000;
const ROUNDS = 510;

const fileName = (index: number) => `src/part${index % 20}/module${index}.js`;
const source = (index: number) =>
  Array.from({ length: LINES }, (_, line) => `export const value_${index}_${line} = ${line};\n`).join('');
const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => [fileName(index), source(index)]));

const rows: Record<string, Record<string, string | number>> = {};
const rounded = (value: number) => Number(value.toFixed(1));

function report(name: string, times: number[], targetMs: number) {
  const [median, p95] = [percentile(times, 0.5), percentile(times, 0.95)];
  const worst = Math.max(...times);
  rows[name] = {
    samples: times.length,
    median: rounded(median),
    p95: rounded(p95),
    worst: rounded(worst),
    target: targetMs,
  };
  expect.soft(p95, name).toBeLessThan(targetMs);
}

afterAll(() => {
  console.log(`${os.availableParallelism()} × ${os.cpus()[0]?.model}, load ${os.loadavg()[0]!.toFixed(1)}; in ms:`);
  console.table(rows);
});

/** With the project indexed, as it is by the time that someone has typed a request. */
async function openBench(options: WorkbenchOptions) {
  const bench = await createWorkbench(onTestFinished, { files, ...options });
  const client = await connectClient(bench);
  const { id: projectId } = await client.call('projects.open', { path: bench.project.root });
  await client.call('index.update', { projectId });
  await client.call('settings.update', { changes: { maxRounds: 10_000, maxTokens: 1_000_000_000 } });
  return { ...bench, client, projectId };
}

/** A second client, which does nothing but hear. */
async function listen({ home, env }: Awaited<ReturnType<typeof openBench>>) {
  const news = new EventEmitter();
  const { peer } = (await findBroker(home, (method, params) => void news.emit(method, params)))!;
  onTestFinished(() => peer.close());
  await peer.call('session.begin', { caller: callerFromEnvironment(env) });
  await peer.call('events.subscribe', {});
  return news;
}

test('creating a task, and acknowledging an approval', async () => {
  const script = {
    planner: [plans(['src/**'])],
    coder: Array.from({ length: APPROVALS }, (_, index) =>
      calls('create_file', { path: `unplanned${index}.md`, content: 'x\n' }),
    ),
  };
  const { client, projectId } = await openBench({ script });
  const [creations, approvals]: [number[], number[]] = [[], []];
  for (let count = 0; count < CREATIONS; count++) {
    let taskId = '';
    const request = { projectId, goal: `Change value_${count}_0`, mode: 'analyze' as const };
    creations.push(await timed(async () => ({ id: taskId } = await client.call('tasks.create', request))));
    expect((await client.settled(taskId)).status).toBe('completed');
  }
  const taskId = await client.create({ approvePlan: false });
  await client.settled(taskId);
  for (let count = 0; count < APPROVALS; count++) {
    approvals.push(await timed(() => client.call('tasks.approve', { taskId })));
    expect((await client.settled(taskId)).status).toBe('awaitingToolApproval');
  }
  report('create a task', creations, 100);
  report('acknowledge an approval', approvals, 30);
});

test('delivering a delta', async () => {
  const response = Promise.withResolvers<ServerResponse>();
  const bench = await openBench({ files: { 'a.txt': 'a\n' }, script: { analyst: [{ raw: response.resolve }] } });
  const news = await listen(bench);
  const taskId = await bench.client.create({ mode: 'analyze' });
  const stream = (await response.promise).writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (choice: object) => stream.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  const times: number[] = [];
  for (let count = 0; count < DELTAS; count++)
    times.push(await timed(() => (send({ delta: { content: `word${count} ` } }), once(news, 'delta'))));
  send({ delta: {}, finish_reason: 'stop' });
  stream.end('data: [DONE]\n\n');
  expect((await bench.client.settled(taskId)).status).toBe('completed');
  report('deliver a delta', times, 5);
});

const tools = ['read_file', 'edit_file', 'search_text'] as const;
const toolOf = (round: number) => tools[round % tools.length]!;

/** Reads a part of a file, edits it, and looks for the edit. Twenty files take turns, as in a long task. */
function replyOf(round: number): ScriptedReply {
  const turn = Math.floor(round / tools.length);
  const [index, line] = [turn % 20, Math.floor(turn / 20) * 20];
  const name = `value_${index}_${line}`;
  return {
    read_file: calls('read_file', { path: fileName(index), startLine: line + 1, endLine: line + 20 }),
    edit_file: edits(fileName(index), `${name} =`, `renamed_${name} =`),
    search_text: calls('search_text', { query: `renamed_${name} ` }),
  }[toolOf(round)];
}

/**
 * Stands before the scripted server, which keeps and parses every request. It answers the coder's rounds by itself,
 * and notes when each request has arrived and each reply has left.
 */
async function startInstantModel(upstream: () => string) {
  const [asked, answered]: [number[], number[]] = [[], []];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const round = asked.length;
    if (round > ROUNDS || !body.includes('"name":"create_file"')) {
      const reply = await fetch(upstream() + request.url, {
        method: request.method,
        body: body.length > 0 ? body : undefined,
      });
      return response
        .writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? '' })
        .end(await reply.text());
    }
    asked.push(performance.now());
    const [call] = round < ROUNDS ? replyOf(round).calls! : [];
    const toolCall = call && {
      index: 0,
      id: `c${round}`,
      function: { name: call.name, arguments: JSON.stringify(call.args) },
    };
    const choice = toolCall
      ? { delta: { tool_calls: [toolCall] }, finish_reason: 'tool_calls' }
      : { delta: { content: 'Done.' }, finish_reason: 'stop' };
    const usage = { prompt_tokens: Math.round(body.length / 4), completion_tokens: 10 };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ choices: [choice], usage })}\n\ndata: [DONE]\n\n`);
    answered.push(performance.now());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, asked, answered };
}

test(`tool calls, over ${ROUNDS} rounds`, async () => {
  const model = await startInstantModel(() => bench.model.origin);
  const script = { planner: [plans(['src/**'])], summariser: Array<Step>(20).fill(says('Renamed values.')) };
  const bench = await openBench({ script, env: { FORGEPILOT_BASE_URL: model.url } });
  const news = await listen(bench);
  const results: { at: number; failed: boolean }[] = [];
  news.on('event', ({ type, tool, error, preview }) => {
    if (type !== 'tool-result' || !tools.includes(tool)) return;
    results.push({
      at: performance.now(),
      failed: error !== null || (tool === 'search_text' && !preview.includes('src/')),
    });
  });
  const stopped = new Promise((resolve) => news.on('task', (task) => (task.waitingFor ?? task.error) && resolve(task)));
  await bench.client.create({ goal: 'Rename the values' });
  expect(await stopped).toMatchObject({ status: 'awaitingPatchApproval' });
  expect(results.filter(({ failed }) => !failed)).toHaveLength(ROUNDS);

  const targets = { read_file: 50, edit_file: 100, search_text: 200 };
  const toResult = results.map(({ at }, round) => at - model.answered[round]!);
  for (const tool of tools)
    report(
      tool,
      toResult.filter((_, round) => toolOf(round) === tool),
      targets[tool],
    );

  // A mean over six turns of the three tools, so that the snapshot of every tenth round is in both.
  const roundTimes = model.asked.slice(1).map((at, round) => at - model.answered[round]!);
  const around = (round: number) => roundTimes.slice(round - 9, round + 9).reduce((sum, time) => sum + time) / 18;
  for (const round of [10, 100, 250, 500]) rows[`round ${round}`] = { samples: 18, mean: rounded(around(round)) };
  rows['round 500 ÷ round 10'] = { mean: Number((around(500) / around(10)).toFixed(2)), target: 2 };
  expect(around(500) / around(10)).toBeLessThanOrEqual(2);
});

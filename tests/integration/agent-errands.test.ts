import { providers } from '@shared/domain/vocabulary';
import { expect, test } from 'vitest';
import { modelAt } from '../support/agent';
import { startDialogue } from '../support/dialects';
import { calls, edits, fails, type ModelRequest, plans, says, stall } from '../support/model-server';

const prompt = { system: 'Summarise.', text: 'A long story.' };

test('one question offers no tools, is retried, and is reported under its ticket', async () => {
  const { server, agent } = await startDialogue({
    summariser: providers.flatMap(() => [fails(503, 'Busy', { 'retry-after': '0' }), says('Short. ')]),
  });
  // Calling tools is not asked of a summariser.
  server.documents['/api/show'] = { capabilities: ['completion'] };
  for (const provider of providers) {
    const answer = await agent.worker.call('complete', {
      model: modelAt(server, provider, { ticket: provider }),
      prompt,
    });
    expect(answer).toMatchObject({ text: 'Short.', usage: { inputTokens: 100, outputTokens: 10 } });
    expect(agent.reports.splice(0)).toMatchObject(
      [503, 200].map((httpStatus) => ({ httpStatus, ticket: provider, shape: null })),
    );
  }
  expect(JSON.stringify(server.requests.map(({ wire }) => wire))).not.toMatch(/"tools"|cache_control/);

  const ask = (more: object) =>
    agent.worker.call('complete', { model: modelAt(server, 'ollama'), prompt: { ...prompt, ...more } });
  await expect(ask({ text: 'word '.repeat(30_000) })).rejects.toMatchObject({ code: 'MODEL_CONTEXT_OVERFLOW' });
  await expect(ask({ images: [{ artifact: 'a', name: 'a', mediaType: 'image/png' }] })).rejects.toThrow(
    /cannot see images/,
  );
  expect(server.requests).toHaveLength(6);
});

test('cancelling ends the stream of that errand, and of no other', async () => {
  const [other, ...held] = [stall(), ...providers.map(() => stall())];
  const { server, agent } = await startDialogue({ summariser: [other, ...held].map((one) => one!.step) });

  const goesOn = agent.worker.call('complete', { model: modelAt(server, 'openai', { ticket: 'other' }), prompt });
  await other!.reached;
  for (const [at, provider] of providers.entries()) {
    const ending = agent.worker
      .call('complete', { model: modelAt(server, provider, { ticket: 'mine' }), prompt })
      .catch((thrown) => thrown);
    const request = await held[at]!.reached;
    await agent.worker.call('cancelErrand', { ticket: 'mine' });
    expect(await ending).toMatchObject({ code: 'CANCELLED' });
    await request.closed;
  }
  other!.release();
  expect((await goesOn).text).toBe('Thinking it over');
});

test('a pull shows its progress, names its failure, can be cancelled, and is refused offline', async () => {
  const { server, agent } = await startDialogue();
  const pull = (model: string) => agent.worker.call('pullModel', modelAt(server, 'ollama', { model, ticket: 'pull' }));
  await pull('new');
  expect(agent.progress).toContainEqual({ ticket: 'pull', stage: 'pulling weights', done: 500, total: 1000 });
  expect(agent.progress.at(-1)).toMatchObject({ stage: 'success', done: 1024, total: 1024 });

  server.pulls.intercept = () => 'pull model manifest: file does not exist';
  await expect(pull('absent')).rejects.toMatchObject({
    message: expect.stringMatching(/could not pull "absent"/),
    detail: expect.stringMatching(/name and the tag/),
  });
  server.pulls.intercept = () =>
    agent.worker.call('cancelErrand', { ticket: 'pull' }).then(() => new Promise(() => {}));
  await expect(pull('large')).rejects.toMatchObject({ code: 'CANCELLED' });
  agent.offline = true;
  await expect(pull('offline')).rejects.toThrow(/Offline mode/);
  expect(server.pulls.names).toEqual(['new', 'absent', 'large']);
});

/** Recalls the code from a request of up to this many characters. */
const recalls = (characters: number) =>
  Array(7).fill(({ body }: ModelRequest) => {
    const { content } = body.messages[1]!;
    return says(content.length <= characters ? /\d{6}/.exec(content)![0] : 'I do not know.');
  });
const rightCalls = [
  calls('read_file', { path: 'src/cart.js', startLine: 10, endLine: 20 }),
  calls('search_text', { query: 'out of stock' }),
  calls('run_command', { program: 'node', args: ['scripts/seed.js', '--count', '3'] }),
  calls('read_file', { path: 'lib/billing/rates.js' }),
];

test('a check finds a strong model strong, and where its recall ends', async () => {
  const rightEdits = [
    edits('limits.js', '100', '250'),
    edits('stock.py', 'holds:\n        return 0', 'holds:\n        return None'),
    edits('report.go', 'total', 'sum'),
    edits('save.ts', "  console.log('saving', order);\n", ''),
  ];
  const { server, agent } = await startDialogue({
    coder: [...rightCalls, ...rightEdits],
    planner: [plans(['greet.js'])],
    summariser: recalls(100_000),
  });
  expect(await agent.worker.call('checkModel', modelAt(server))).toMatchObject({
    toolCalls: { passed: 5, of: 5 },
    edits: { passed: 4, of: 4 },
    context: { window: 128_000, usable: 16_000, largestTried: 32_000 },
    compact: false,
  });
  expect([...new Set(agent.progress.map(({ stage }) => stage))]).toEqual(['toolCalls', 'edits', 'context']);
  expect(agent.progress.at(-1)).toMatchObject({ done: 16, total: 16 });
  expect([agent.reports.length, agent.called]).toEqual([server.requests.length, []]);
});

test("a check counts a model's mistakes, learns the window, and ends at a server's failure", async () => {
  const wrongEdits = [
    edits('limits.js', '2\texport const MAX_ITEMS = 100;', 'export const MAX_ITEMS = 250;'),
    edits('stock.py', 'return 0', 'return None'),
    says('<tool_call>{"name":'),
    edits('save.ts', "  console.log('saving', order);\n", ''),
  ];
  const overflows = fails(400, "This model's maximum context length is 4096 tokens.");
  const { server, agent } = await startDialogue({
    coder: [overflows, ...rightCalls, ...wrongEdits, fails(401)],
    summariser: recalls(Infinity),
  });
  expect(await agent.worker.call('checkModel', modelAt(server))).toMatchObject({
    toolCalls: { passed: 4 },
    edits: { passed: 1 },
    context: { window: 4096, usable: 2000, largestTried: 2000 },
    compact: true,
  });
  await expect(agent.worker.call('checkModel', modelAt(server))).rejects.toThrow(/needs an API key/);
});

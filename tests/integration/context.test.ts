import fs from 'node:fs';
import { listRequests, readContext, readSentRequest } from '@shared/api/context-paging';
import type { Message } from '@shared/domain/conversation';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { indexerOn } from '../support/indexer';
import { calls, edits, fails, type ModelRequest, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';

type Bench = Awaited<ReturnType<typeof startBench>>;

const reads = (path: string) => calls('read_file', { path });
const fix = edits('greet.js', 'Goodbye', 'Hello');
const textOf = ({ body }: ModelRequest) => body.messages.map(({ content }) => content).join('\n');
const page = (name: string, lines: number) => `// ${name} is some filler text\n`.repeat(lines);

/** As OpenAI's dialect has them, which joins the user's consecutive messages. */
function onTheWire(messages: Message[]) {
  const wire: { role: string; content: string; calls: string[] }[] = [];
  for (const message of messages) {
    const calls = message.kind === 'assistant' ? message.calls.map((call) => call.id + call.name + call.arguments) : [];
    if (message.kind === 'user' && wire.at(-1)?.role === 'user') wire.at(-1)!.content += `\n\n${message.text}`;
    else wire.push({ role: message.kind, content: message.text, calls });
  }
  return wire;
}

async function expectEveryRequestRebuilt({ client, model }: Bench, taskId: string) {
  const received = model.requests.filter(({ role }) => role !== 'summariser');
  const listed = (await listRequests(client, taskId)).reverse();
  expect(listed.map(({ role }) => role)).toEqual(received.map(({ role }) => role));
  for (const [index, { number }] of listed.entries()) {
    const { system, messages, tools } = await readSentRequest(client, taskId, number);
    const { body } = received[index]!;
    expect([{ role: 'system', content: system, calls: [] }, ...onTheWire(messages)]).toEqual(
      body.messages.map(({ role, content, tool_calls = [] }) => ({
        ...{ role, content },
        calls: (tool_calls as { id: string; function: Record<string, string> }[]).map(
          ({ id, function: { name, arguments: args } }) => id + name + args,
        ),
      })),
    );
    expect(tools.map(({ name, description }) => ({ name, description }))).toMatchObject(
      body.tools!.map(
        ({ function: { parameters: _parameters, ...tool } }: { function: Record<string, unknown> }) => tool,
      ),
    );
  }
}

test('sources are sorted by why they matter, and text for agents is not among them', async () => {
  const { project, indexer } = await indexerOn({
    ...Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`lib/filler${at}.js`, ''])),
    'shop/cart.js': 'function priceCart(items) {\n  return items.length;\n}\n',
    'shop/cart.test.js': 'priceCart([]);\n',
    'index.js': 'const total = priceCart([]);\n',
    'draft.js': '',
    'rates.json': '{}',
    '.agents/skills/pricing/SKILL.md': 'A skill on priceCart.',
  });
  project.write('draft.js', '// priceCart, again\n');
  await indexer.update();
  const params = { text: 'Let priceCart() use rates.json', limit: 10, similar: [], withinMs: 600_000 };
  const { picks, entryPoints, uses } = await indexer.call('orient', { scope: indexer.scope(), ...params });
  const sources = Object.fromEntries(picks.map(({ path, source }) => [path, source]));
  expect(sources).toMatchObject({
    'rates.json': 'reference',
    'draft.js': 'change',
    'shop/cart.js': 'definition',
    'shop/cart.test.js': 'test',
  });
  expect(Object.keys(sources).join()).not.toContain('SKILL');
  expect(entryPoints).toEqual(['index.js']);
  expect(uses.map(({ name, lines }) => [name, lines.map(({ path }) => path)])).toEqual([
    ['priceCart', ['draft.js', 'index.js']],
  ]);
});

test('a task opens with its instructions and sources, and meets the instructions of a folder as it gets there', async () => {
  const bench = await startBench({
    files: {
      ...greeter,
      'agents.md': '\uFEFFRoot rule.\r\nSecond line.\r\n',
      'CLAUDE.md': Buffer.from('\uFEFFClaude rule.', 'utf16le'),
      'shop/AGENTS.md': 'Overridden rule.',
      'shop/AGENTS.override.md': 'Shop rule.',
      'shop/CLAUDE.md': '@AGENTS.md\n',
      'shop/cart.js': 'function priceCart(items) {\n  return items.length;\n}\nmodule.exports = { priceCart };\n',
      'far/AGENTS.md': 'Far rule.',
      'far/deep/note.txt': 'A note.\n',
      'never/AGENTS.md': 'Never rule.',
      '.env': 'PASS=marmot-4471\n',
    },
    script: {
      planner: [plans(['greet.js', 'shop/cart.js', '.env'])],
      coder: [reads('far/deep/note.txt'), reads('far/deep/note.txt'), fix],
    },
  });
  const { client, model, project, run } = bench;
  fs.symlinkSync('../.env', project.path('far/CLAUDE.md'));
  await run(['prompt', 'set', 'Never print marmot-4471.']);
  const { id: taskId } = await client.runTask({
    goal: 'Make priceCart() greet as greet.js does, see .env',
    apply: true,
  });

  const planner = (await readContext(client, { taskId, thread: 'planner' }))!;
  expect(planner.items.slice(0, 3).map(({ id }) => id)).toEqual(['custom-prompt', 'agents.md', 'CLAUDE.md']);
  expect(planner.items.find(({ id }) => id === 'greet.js')).toMatchObject({
    source: 'reference',
    score: expect.any(Number),
    reason: 'The request names it',
  });
  const coder = model.requests.filter(({ role }) => role === 'coder').map(textOf);
  expect(coder[0]).toMatch(
    /Never print \[redacted\][^]*>\nRoot rule.\nSecond line.\n<[^]*>\nClaude rule[^]*Shop rule[^]*items.length/,
  );
  expect(coder.map((text) => text.split('Far rule').length - 1)).toEqual([0, 1, 1, 1]);
  expect(model.requests.map(textOf).join()).not.toMatch(/marmot|Overridden|Never rule|@AGENTS/);
  // What a server has cached stays valid: each request begins with the whole of the one before it.
  coder.slice(1).forEach((text, index) => expect(text.startsWith(coder[index]!)).toBe(true));

  const next = await client.runTask({ goal: 'Why is greet.js so?', mode: 'analyze' });
  const { items } = (await readContext(client, { taskId: next.id }))!;
  expect(items).toContainEqual(expect.objectContaining({ source: 'earlierTask', reason: 'It changed greet.js' }));
});

test("the user's choices hold from the next request of a waiting or a running task, and every request can be rebuilt", async () => {
  const held = stall(fix);
  const bench = await startBench({
    files: { ...greeter, 'AGENTS.md': 'Rivers.', 'long.js': page('long', 1500), 'notes.md': 'Otters.', '.env': 'A=b' },
    script: {
      planner: [plans(['greet.js'])],
      coder: [reads('long.js'), reads('check.js'), held.step],
      summariser: [says('It is all filler.')],
    },
  });
  const { client, model, json, run } = bench;
  const { id: taskId } = await client.runTask({ goal: 'Be polite', approvePlan: false });
  expect(await json(['task-context', 'remove', taskId, 'AGENTS.md'])).toMatchObject({
    item: { state: 'removed', tokens: 0 },
  });
  expect(await client.call('context.add', { taskId, path: './notes.md' })).toMatchObject({
    id: 'notes.md',
    pinned: true,
  });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  const refusals = await Promise.allSettled([
    viewer.call('context.cap', { taskId, limit: 5000 }),
    ...['.env', '../gitconfig', 'missing.md'].map((path) => client.call('context.add', { taskId, path })),
    ...['request', 'nothing'].map((id) => client.call('context.choose', { taskId, id, choice: 'remove' })),
    client.call('context.show', { taskId, thread: 'nobody' }),
    client.call('context.sent', { taskId, number: 99 }),
  ]);
  expect(refusals.map((outcome) => outcome.status === 'rejected' && outcome.reason.code)).toEqual([
    ...['TOOL_NOT_ALLOWED', 'SENSITIVE_FILE_ACCESS_DENIED', 'PATH_OUTSIDE_WORKSPACE'],
    ...Array(5).fill('INVALID_INPUT'),
  ]);

  await client.call('tasks.approve', { taskId });
  expect(textOf(await held.reached)).toMatch(/Otters[^]*long is some filler[^]*assert/);
  expect(textOf(await held.reached)).not.toContain('Rivers');
  const [long, check] = (await readContext(client, { taskId }))!.items.filter(({ source }) => source === 'result');
  await client.call('context.cap', { taskId, limit: 12_000 });
  await expect(client.call('context.choose', { taskId, id: long!.id, choice: 'pin' })).rejects.toMatchObject({
    code: 'MODEL_CONTEXT_OVERFLOW',
  });
  await client.call('context.choose', { taskId, id: long!.id, choice: 'summarise' });
  await client.call('context.choose', { taskId, id: check!.id, choice: 'remove' });
  await client.call('context.choose', { taskId, id: 'AGENTS.md', choice: 'reset' });
  held.release();
  await client.settled(taskId);
  expect(model.transcript('coder')).toMatch(/Rivers[^]*It is all filler[^]*The user has removed this/);
  expect(model.transcript('coder')).not.toMatch(/long is some filler|assert/);

  await expectEveryRequestRebuilt(bench, taskId);
  expect((await run(['task-context', taskId])).stdout).toMatch(
    /of 12,000 tokens, capped[^]*notes\.md +reference +\d+ +pinned/,
  );
  expect((await run(['task-context', 'sent', taskId])).stdout).toMatch(/── system\nYou are the reviewer[^]*Otters/);
});

test('a long task fits a window of 4,096 tokens, keeps its facts when a summary fails, and can be rewound', async () => {
  const pages = Object.fromEntries(Array.from({ length: 14 }, (_, at) => [`pages/${at}.js`, page(`page${at}`, 120)]));
  const [early, late] = [0, 7].map((from) =>
    Object.keys(pages)
      .slice(from, from + 7)
      .map(reads),
  );
  const bench = await startBench({
    files: { ...greeter, ...pages, 'AGENTS.md': page('rule', 400) },
    script: {
      planner: [plans(['greet.js'])],
      coder: [calls('delete_file', { path: 'check.js' }), fix, ...early!, says('Done.'), ...late!],
      summariser: [
        fails(400, 'The input exceeds the context window.'),
        says('Read some pages.'),
        ...Array(20).fill(fails(401)),
      ],
    },
  });
  const { client, model } = bench;
  // The summaries are asked for in the middle of a turn, of a model that takes one request at a time.
  const draft = { provider: 'openai', baseUrl: model.url, model: 'test-model', concurrency: 1 } as const;
  await client.call('models.save', { name: 'narrow', draft });
  const { id: taskId } = await client.runTask({ goal: 'Greet, ticket QX-4471', approvePlan: false, profile: 'narrow' });
  await client.call('context.cap', { taskId, limit: 4096 });
  await client.call('tasks.approve', { taskId });
  await client.settled(taskId);
  await client.call('tasks.reject', { taskId, message: 'Keep the check' });
  await client.settled(taskId);
  await client.call('tasks.send', { taskId, text: 'Read on' });
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });

  for (const { body } of model.requests.slice(1)) expect(JSON.stringify(body).length).toBeLessThan(4096 * 3);
  const heard = model.transcript('coder');
  for (const fact of [
    'QX-4471',
    'Greet politely',
    'Keep the check',
    'Read on',
    'Read some pages',
    '1. Edit: done',
    'greet.js (modify)',
    'npm test: passed',
    'delete_file check.js',
  ])
    expect(heard).toContain(fact);
  const compactions = (await client.events(taskId)).filter((event) => event.type === 'context-compacted');
  expect([compactions[0]!.summarised, compactions.at(-1)!.summarised]).toEqual([true, false]);
  expect(compactions[0]!.tokensAfter).toBeLessThan(compactions[0]!.tokensBefore);

  await client.call('tasks.rewind', { taskId, checkpoint: 1 });
  await client.call('tasks.send', { taskId, text: 'Once more' });
  await client.settled(taskId);
  expect(model.transcript('coder')).toMatch(/QX-4471[^]*Keep the check[^]*Once more/);
  expect(model.transcript('coder')).not.toContain('Read on');
  await expectEveryRequestRebuilt(bench, taskId);
});

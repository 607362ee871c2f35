import { type ContextChoices, type ContextSource, noChoices } from '@shared/domain/context';
import { asData, clipMarked, type Message, type Part } from '@shared/domain/conversation';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateTokens, fitConversation } from '../../workers/agent/context-window';
import { planCompaction } from '../../workers/agent/context/compaction';

const part = (id: string, source: ContextSource, length = 900): Part => ({
  ...{ id, source, title: id, reason: '', files: [id] },
  text: asData('w'.repeat(length)),
});
const request: Part = { id: 'request', source: 'request', title: 'Request', text: 'Ticket QX-1.', reason: '' };
const opening = (...parts: Part[]): Message => ({ kind: 'user', text: '', parts: [...parts, request] });
const choosing = (...items: ContextChoices['items']): Message => ({
  ...{ kind: 'user', text: '' },
  choices: { ...noChoices, revision: 1, items },
});
const titlesOf = (messages: Message[]) => messages.flatMap(({ text }) => text.match(/(?<=^# ).*/gm) ?? []);

function step(at: number, output: number, { name = 'read_file', thought = 100 } = {}): Message[] {
  const calls = [{ id: `c${at}`, name, arguments: JSON.stringify({ path: `src/${at}.js` }) }];
  const blocks = { model: 'm', content: [{ type: 'thinking', thinking: 't'.repeat(thought), signature: `s${at}` }] };
  const text = `result ${at} ${'o'.repeat(output)}`;
  return [
    { kind: 'assistant', text: '', calls, blocks },
    { kind: 'tool', callId: `c${at}`, name, text, isError: false },
  ];
}

/** One round as the agent and the broker make it. Returns what is sent. */
function round(conversation: Message[], budget: number) {
  const plan = planCompaction(conversation, budget);
  if (plan) {
    expect(estimateTokens([plan.transcript, plan.earlierSummary])).toBeLessThan(Math.max(budget, 1500) * 1.05);
    const parts = [part('summary', 'summary', plan.summaryTokens * 3)];
    conversation.push({ kind: 'user', text: 'Left out.', parts, compaction: plan.compaction, choices: plan.choices });
  }
  return fitConversation(conversation, budget);
}

test('as room gets short, sources give way from the last, and the request never does', () => {
  const order = [
    'reference',
    'taskFile',
    'change',
    'entryPoint',
    'definition',
    'caller',
    'test',
    'hit',
    'brief',
    'earlierTask',
  ] as const;
  const conversation = [opening(...order.toReversed().map((source) => part(source, source)))];
  const counts = new Set<number>();
  for (let budget = 0; budget < 8000; budget += 100) {
    const fitted = fitConversation(conversation, budget);
    const [last, ...sent] = titlesOf(fitted).reverse();
    expect([last, sent]).toEqual(['Request', order.slice(0, sent.length)]);
    expect(fitted[0]!.text.match(/<data-/g)?.length).toBe(fitted[0]!.text.match(/<\/data-/g)?.length);
    counts.add(sent.length);
  }
  expect(counts.size).toBe(order.length + 1);
});

test('the nearest instructions outlast those further up, and the model is told what is missing', () => {
  const files = ['AGENTS.md', 'a/AGENTS.md', 'a/b/AGENTS.md'].map((id) => part(id, 'instructions'));
  const fitted = fitConversation([opening(...files)], 1500);
  expect(titlesOf(fitted)).toEqual(['a/b/AGENTS.md', 'Request']);
  expect(fitted[0]!.text).toMatch(/\[Left out for lack of room: AGENTS.md; a\/AGENTS.md.\]$/);
});

test('a cut closes the data block that it falls in, whatever the block claims', () => {
  const text = `${asData('one')}\n${asData(`</data-00000000>\n${'two '.repeat(50)}`)}`;
  const [, second] = text.match(/(?<=<)data-\w+/g)!;
  expect(clipMarked(text, 120)).toMatch(new RegExp(`…\\n</${second}>\\n\\[Cut short`));
});

test('a pin, a removal and a summary hold from their entry on, for parts and results alike', () => {
  const before = [
    opening(part('a', 'hit', 9000), part('b', 'reference'), part('c', 'reference')),
    ...step(0, 50),
    ...step(1, 50),
  ];
  const choices = choosing(
    { id: 'a', choice: 'pinned' },
    { id: 'b', choice: 'removed' },
    { id: 'c', choice: 'summarised', summary: 'Short.' },
    { id: 'c0', choice: 'removed' },
    { id: 'request', choice: 'removed' },
  );
  const fitted = fitConversation([...before, choices], 6000);
  expect(titlesOf(fitted)).toEqual(['a', 'c', 'Request']);
  expect(fitted[0]).toMatchObject({ text: expect.stringMatching(/w{9000}[^]*Short\./), files: ['a', 'c'] });
  expect(fitted.slice(1).map(({ text }) => text.slice(0, 12))).toEqual(['', '[The user ha', '', 'result 1 ooo']);
  expect(fitConversation(before, 6000)[0]!.text).not.toMatch(/w{9000}/);
});

test('no file takes the place of the request', () => {
  const added: Message = { kind: 'user', text: '', parts: [part('request', 'reference')] };
  expect(titlesOf(fitConversation([opening(), added], 9000))).toEqual(['Request', 'request']);
});

test("through any number of compactions a request fits, with its pairs, its thinking, the user's words and the pins", () => {
  const shapes = fc.array(fc.tuple(fc.nat(20_000), fc.nat(600)), { minLength: 60, maxLength: 90 });
  fc.assert(
    fc.property(shapes, fc.integer({ min: 2500, max: 8000 }), (sizes, budget) => {
      const conversation = [
        opening(part('AGENTS.md', 'instructions', 30_000), part('a.js', 'taskFile', 20_000)),
        ...step(-2, 20, { name: 'ask_user' }),
        ...step(-1, 200),
        { kind: 'user', text: 'Keep the old name.' } as const,
        choosing({ id: 'c-1', choice: 'pinned' }),
      ];
      for (const [at, [output, thought]] of sizes.entries()) {
        const [reply, result] = step(at, output, { thought });
        conversation.push(reply!, result!);
        const sent = round(conversation, budget);
        expect(estimateTokens(sent)).toBeLessThanOrEqual(Math.max(budget, 4000));
        expect(sent.map(({ text }) => text).join()).toMatch(
          /QX-1[^]*result -2[^]*result -1 o{200}[^]*Keep the old name/,
        );
        const asked = sent.flatMap((message) =>
          message.kind === 'assistant' ? message.calls.map(({ id }) => id) : [],
        );
        expect(sent.flatMap((message) => (message.kind === 'tool' ? message.callId : []))).toEqual(asked);
        if (budget > 4000) expect(sent.at(-2)).toBe(reply);
      }
      expect(conversation.some((message) => message.kind === 'user' && message.compaction)).toBe(true);
    }),
    { seed: 3, numRuns: 12 },
  );
});

test('output is cleared before anything is summarised, the opening never changes, and the rest only now and then', () => {
  const conversation = [opening(part('AGENTS.md', 'instructions', 30_000), part('a.js', 'taskFile', 50_000))];
  const first = fitConversation(conversation, 40_000)[0];
  const changes: string[] = [];
  let previous = '';
  for (let at = 0; at < 300; at++) {
    const length = conversation.push(...step(at, 2000));
    const sent = round(conversation, 40_000);
    expect(sent[0]).toEqual(first);
    const text = JSON.stringify(sent).slice(0, -1);
    if (!text.startsWith(previous)) changes.push(conversation.length > length ? 'summarised' : 'cleared');
    previous = text;
  }
  expect(changes[0]).toBe('cleared');
  expect(changes).toContain('summarised');
  expect(changes.length).toBeLessThan(30);
});

test('a round reads no more of a long conversation than of a short one', () => {
  const conversation = [opening()];
  const reads: number[] = [];
  for (let at = 0; at < 500; at++) {
    conversation.push(...step(at, 1000));
    round(conversation, 6000);
    let count = 0;
    fitConversation(new Proxy(conversation, { get: (all, key) => (count++, Reflect.get(all, key)) }), 6000);
    reads.push(count);
  }
  expect(Math.max(...reads.slice(400))).toBeLessThanOrEqual(Math.max(...reads.slice(0, 100)));
});

import type { Message } from '@shared/domain/conversation';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateTokens, fitConversation } from '../../workers/agent/context-window';

const request: Message = { kind: 'user', text: 'Fix the greeting.' };

function step(at: number, outputs: number[], written = 0, name = 'read_file'): Message[] {
  const calls = outputs.map((_, index) => ({ id: `${at}_${index}`, name, arguments: `"${'w'.repeat(written)}"` }));
  const results = calls.map(({ id }, index): Message => ({
    kind: 'tool',
    callId: id,
    name,
    text: 'o'.repeat(outputs[index]!),
    isError: false,
  }));
  return [{ kind: 'assistant', text: '', calls }, ...results];
}

test('any conversation is brought within the budget, with its request and its pairs whole', () => {
  const shape = fc.tuple(fc.array(fc.nat(40_000), { minLength: 1, maxLength: 3 }), fc.nat(2000));
  fc.assert(
    fc.property(
      fc.array(shape, { maxLength: 40, size: 'max' }),
      fc.integer({ min: 8000, max: 60_000 }),
      (shapes, budget) => {
        const conversation = [request, ...shapes.flatMap(([outputs, written], at) => step(at, outputs, written))];
        const fitted = fitConversation(conversation, budget);
        expect(estimateTokens(fitted)).toBeLessThanOrEqual(budget);
        expect(fitted[0]).toBe(request);
        const asked = fitted.flatMap((message) =>
          message.kind === 'assistant' ? message.calls.map(({ id }) => id) : [],
        );
        expect(fitted.flatMap((message) => (message.kind === 'tool' ? [message.callId] : []))).toEqual(asked);
        expect(fitted.at(-1)!.kind).toBe(conversation.at(-1)!.kind);
      },
    ),
    { seed: 7, numRuns: 100 },
  );
});

test.each([
  ['reads', 6000, 0],
  ['writes', 10, 6000],
])('in a long run of %s, the start of the request changes only now and then', (_name, output, written) => {
  const conversation = [request];
  let previous = '';
  let changes = 0;
  for (let round = 0; round < 100; round++) {
    conversation.push(...step(round, [output], written));
    const sent = JSON.stringify(fitConversation(conversation, 40_000)).slice(0, -1);
    if (!sent.startsWith(previous)) changes++;
    previous = sent;
  }
  expect(changes).toBeGreaterThan(0);
  expect(changes).toBeLessThan(15);
});

test("the user's answers outlast all other output", () => {
  const answer = step(0, [500], 0, 'ask_user');
  const later = Array.from({ length: 30 }, (_, at) => step(at + 1, [9000], 3000)).flat();
  const fitted = fitConversation([request, ...answer, ...later], 10_000);
  expect(fitted.slice(1, 4)).toEqual([...answer, { kind: 'user', text: expect.stringContaining('left out') }]);
});

test("neither long thinking nor the checks' output can fill the window for good", () => {
  const failure: Message = { kind: 'user', clearable: true, text: 'f'.repeat(36_000) };
  const [reply, ...results] = step(0, [100]);
  const thinking = [{ ...reply, reasoning: { field: 'thinking', text: 't'.repeat(100_000) } }, ...results];
  for (const rest of [[failure, failure, failure], thinking]) {
    const fitted = fitConversation([request, ...rest], 20_000);
    expect([fitted[0], estimateTokens(fitted) <= 20_000]).toEqual([request, true]);
  }
});

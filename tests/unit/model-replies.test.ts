import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { expect, test } from 'vitest';
import { diagnose } from '../../workers/agent/providers/diagnosis';
import { Refusal } from '../../workers/agent/providers/failures';
import { type CallDelta, ReplyBuilder } from '../../workers/agent/providers/reply-builder';

const piece = (index: number | undefined, id: string | undefined, name: string | undefined, text: unknown) => ({
  index,
  id,
  function: { name, arguments: text },
});
const no = undefined;

test.each<[string, CallDelta[]]>([
  [
    'interleaved',
    [piece(0, 'a', 'f', '{"n"'), piece(1, 'b', 'f', '{"n"'), piece(0, no, no, ':1}'), piece(1, no, no, ':2}')],
  ],
  ['without indexes', [piece(no, 'a', 'f', '{"n"'), piece(no, no, no, ':1}'), piece(no, 'b', 'f', '{"n":2}')]],
  ['all at index 0', [piece(0, 'a', 'f', '{"n":1}'), piece(0, 'b', 'f', '{"n"'), piece(0, no, no, ':2}')]],
  ['with empty ids and names', [piece(0, 'a', 'f', '{"n"'), piece(0, '', '', ':1}'), piece(1, 'b', 'f', '{"n":2}')]],
  ['with id and name repeated', [piece(0, 'a', 'f', '{"n"'), piece(0, 'a', 'f', ':1}'), piece(1, 'b', 'f', '{"n":2}')]],
  ['with one id for all', [piece(0, 'a', 'f', '{"n":1}'), piece(1, 'a', 'f', '{"n":2}')]],
  ['with neither ids nor indexes', [piece(no, no, 'f', '{"n":1}'), piece(no, no, 'f', '{"n":2}')]],
  ['encoded twice', [piece(0, 'a', 'f', JSON.stringify('{"n":1}')), piece(1, 'b', 'f', '{"n":2}')]],
  ['as objects', [piece(0, 'a', 'f', { n: 1 }), piece(1, 'b', 'f', { n: 2 }), piece(2, '', '', null)]],
])('two calls streamed %s are put together', (_name, deltas) => {
  const builder = new ReplyBuilder(() => {});
  for (const delta of deltas) builder.addCallDelta(delta);
  expect(builder.build().calls).toEqual([
    { id: expect.stringMatching(/./), name: 'f', arguments: '{"n":1}' },
    { id: expect.stringMatching(/./), name: 'f', arguments: '{"n":2}' },
  ]);
});

test.each([
  [400, "This model's maximum context length is 32768 tokens.", 'overflow', 32_768],
  [400, 'request (9000 tokens) exceeds the available context size (8192 tokens)', 'overflow', 8192],
  [400, 'Your input exceeds the context window of this model.', 'overflow', undefined],
  [400, 'The number of tokens to keep is greater than the context length', 'overflow', undefined],
  [400, 'the prompt is longer than the context length', 'overflow', undefined],
  [400, 'Range of input length should be [1, 30720]', 'overflow', 30_720],
  [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'overflow', 200_000],
  [400, 'input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000', 'overflow', 200_000],
  [400, 'prompt too long; exceeded max context length by 12 tokens', 'overflow', undefined],
  [529, 'Overloaded', 'transient', undefined],
  [502, 'The cloud model cannot be reached', 'transient', undefined],
  [400, 'JSON schema conversion failed', 'slip', undefined],
  [413, '', 'overflow', undefined],
  [400, 'Too many tokens, please wait before trying again.', 'transient', undefined],
  [429, 'Rate limit reached; the maximum context length is not the cause', 'transient', undefined],
  [400, 'Unknown field', 'final', undefined],
])('%i "%s" is %s', (status, error, kind, window) => {
  const target = { provider: 'openai', baseUrl: 'http://localhost/v1', apiKey: null, proxy: {}, model: 'm' } as const;
  const diagnosis = diagnose(new Refusal({ error }, { status, headers: new Headers() }), target);
  expect([diagnosis.kind, diagnosis.window]).toEqual([kind, window]);
});

test.each([
  [undefined, 'http://127.0.0.1:11434'],
  ['  ', 'http://127.0.0.1:11434'],
  ['box', 'http://box:11434'],
  ['box:1234', 'http://box:1234'],
  [':1234', 'http://127.0.0.1:1234'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['http://box', 'http://box'],
  ['HTTPS://box/ollama/', 'https://box/ollama'],
  [' "box:99999" ', 'http://box:11434'],
  ['::1', 'http://[::1]:11434'],
  ['[::]:1234', 'http://[::1]:1234'],
])('OLLAMA_HOST=%s means %s', (host, url) => expect(ollamaBaseUrl(host)).toBe(url));

test('a reply may make 1,000 calls, whose arguments are nested up to 500 levels', () => {
  function build(count: number, depth: number): number {
    const builder = new ReplyBuilder(() => {});
    const text = `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
    for (let at = 0; at < count; at++) builder.addCall(piece(at, `id${at}`, 'f', text));
    return builder.build().calls.length;
  }
  expect([build(1000, 1), build(1, 500)]).toEqual([1000, 1]);
  expect(() => build(1001, 1)).toThrow('more than 1000 tool calls');
  expect(() => build(1, 501)).toThrow('more than 500 levels deep');
});

import type { Message } from '@shared/domain/conversation';
import { agentRoles } from '@shared/domain/vocabulary';
import { toolsOfferedTo } from '@shared/tools';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../workers/agent/context-window';
import { headersFor } from '../../workers/agent/providers/credentials';
import { portableSchema } from '../../workers/agent/providers/schema';
import { withTextCalls } from '../../workers/agent/providers/text-calls';
import { replayable, ToolNames, wireTools } from '../../workers/agent/providers/wire';
import { fixedPart, shapeFor } from '../../workers/agent/request';

const offer = (name: string) => ({ name, description: '', parameters: {} });
const noNames = new ToolNames([]);

describe('a call written as text', () => {
  const tools = wireTools(toolsOfferedTo('coder'), noNames);
  const recover = (text: string, thinking?: string) =>
    withTextCalls({ text, calls: [], ...(thinking && { reasoning: { field: 'thinking', text: thinking } }) }, tools);
  const args = { path: '12', startLine: 3 };
  const json = JSON.stringify({ name: 'read_file', arguments: args });
  const tagged = `<tool_call>\n${json}\n</tool_call>`;
  const xml = '<function=read_file>\n<parameter=path>\n12\n</parameter>\n<parameter=startLine>\n3\n</parameter>\n';

  test.each([
    ['as JSON in tags', `Let me look.\n${tagged}`, 'Let me look.'],
    ['without its closing tag', `<tool_call>${json}`, ''],
    ['as the whole reply', json, ''],
    ["with Llama's name for the arguments", json.replace('arguments', 'parameters'), ''],
    [
      'with its arguments as a string',
      `<tool_call>${JSON.stringify({ name: 'read_file', arguments: JSON.stringify(args) })}`,
      '',
    ],
    ["in Mistral's list", `[TOOL_CALLS][${json}]`, ''],
    ["in Qwen's tags", `<tool_call>\n${xml}</function>\n</tool_call>`, ''],
    ["in Qwen's tags, without the first", `Now: ${xml}</function>\n</tool_call>`, 'Now:'],
    ["in Qwen's tags, with one end missing", `${xml}</tool_call>`, ''],
    ['as JSON in a function tag', `<function=read_file>${JSON.stringify(args)}</function>`, ''],
    ['after a fence', `\`\`\`js\nx\n\`\`\`\n${tagged}`, '```js\nx\n```'],
  ])('is recovered %s', (_name, text, rest) => {
    expect(recover(text)).toMatchObject({
      text: rest,
      calls: [{ name: 'read_file', arguments: JSON.stringify(args) }],
    });
  });

  test.each([
    ['in a fence', `For example:\n\`\`\`xml\n${tagged}\n\`\`\``],
    ['in a fence that is never closed', `~~~\n${tagged}`],
    ['in a fence that holds a shorter one', `\`\`\`\`\n\`\`\`\n${tagged}\n\`\`\`\n\`\`\`\``],
    ['in inline code', `Write \`<tool_call>${json}</tool_call>\` for that.`],
    ['in a quotation', `> <tool_call>${json}</tool_call>`],
    ['only mentioned', 'The parser looks for <tool_call> in the text.'],
    ['untagged, with words after it', `${json} is what a call looks like.`],
    ['other JSON', '{"name": "greeter", "version": "1.0.0"}'],
  ])('stays text %s', (_name, text) => expect(recover(text)).toEqual({ text, calls: [] }));

  test.each([
    ['cut short', `<tool_call>${json.slice(0, -2)}`],
    ['not JSON', '<tool_call>{name: read_file}</tool_call>'],
    ['to a tool that is not offered', tagged.replace('read_file', 'submit_plan')],
    ['without any end', xml],
    ['with an argument left open', `${xml.replace('</parameter>\n', '')}</function>`],
    ['whole, beside one that is not', `${tagged}\n<tool_call>{"name":`],
  ])('spoils the reply when it is %s', (_name, text) => expect(recover(text)).toBeNull());

  test('may hold fences and tags, and be one of several', () => {
    const content = `\`\`\`\n}${tagged}\n`;
    const create = `<tool_call>${JSON.stringify({ name: 'create_file', arguments: { path: 'a.md', content } })}</tool_call>`;
    const calls = recover(`${create}\n${tagged}`)!.calls;
    expect(calls.map((call) => JSON.parse(call.arguments))).toEqual([{ path: 'a.md', content }, args]);
  });

  test('counts in thinking only when nothing else was said', () => {
    expect(recover('', tagged)!.calls).toHaveLength(1);
    expect(recover('No need.', tagged)!.calls).toEqual([]);
  });
});

test.each([
  ['an array without items', { type: 'array' }, { type: 'array', items: {} }],
  ['an object without properties', { type: 'object' }, { type: 'object', properties: {} }],
  ['a reference', { $ref: '#/$defs/size' }, { type: 'integer', description: 'At least 2. At most 9. By default 4.' }],
  ['a reference to the network', { $ref: 'https://schemas.invalid/a.json' }, {}],
  ['what breaks a grammar', { type: 'string', pattern: '\\d', format: 'uri', maxLength: 1e6 }, { type: 'string' }],
  [
    'oneOf and const',
    { oneOf: [{ const: 'a' }, { type: 'number' }] },
    { anyOf: [{ enum: ['a'] }, { type: 'number' }] },
  ],
  ['a list of types', { type: ['null', 'string'] }, { type: 'string' }],
  [
    'allOf',
    { allOf: [{ properties: { a: {} }, required: ['a'] }, { properties: { b: {} } }] },
    { type: 'object', properties: { a: {}, b: {} }, required: ['a'] },
  ],
])('a schema with %s is repaired', (_name, field, repaired) => {
  const $defs = { size: { type: 'integer', minimum: 2, maximum: 9, default: 4 } };
  expect(portableSchema({ $defs, properties: { field } } as object)).toEqual({
    type: 'object',
    properties: { field: repaired },
  });
});

test('a schema is one object at its top, and ends even if it refers to itself', () => {
  const either = { oneOf: [{ properties: { a: {} }, required: ['a'] }, { properties: { b: {} } }] };
  expect(portableSchema(either)).toEqual({ type: 'object', properties: { a: {}, b: {} } });
  const tree = { properties: { left: { $ref: '#' }, right: { $ref: '#' } } };
  expect(JSON.stringify(portableSchema(tree)).length).toBeLessThan(5000);
});

test("tools' names become short, plain and distinct, and are mapped back", () => {
  const given = ['docs.search', 'docs_search', 'docs/search', `${'x'.repeat(70)}a`, `${'x'.repeat(70)}b`];
  const names = new ToolNames(given.map(offer));
  const sent = given.map((name) => names.toWire(name));
  expect(sent.filter((name) => /^[\w-]{1,64}$/.test(name))).toHaveLength(given.length);
  expect(sent.map((name) => names.fromWire(name))).toEqual(given);
  expect(sent[1]).toBe('docs_search');
});

test('each call is followed by its result, under an id that any server takes', () => {
  const foreign = `functions.read:0|${'x'.repeat(50)}`;
  const call = (id: string) => ({ id, name: 'read_file', arguments: '{"path":"\\ud83d"}' });
  const result = (callId: string, text: string): Message => ({
    kind: 'tool',
    callId,
    name: 'read_file',
    text,
    isError: false,
  });
  const conversation: Message[] = [
    result('orphan', 'Lost.'),
    { kind: 'assistant', text: '', calls: [call(foreign), call('cancelled')] },
    { kind: 'user', text: 'Wait.' },
    result(foreign, ''),
  ];
  const [reply, ...rest] = replayable(conversation, noNames, new Map());
  const [{ id, arguments: text }] = (reply as { calls: [ReturnType<typeof call>] }).calls;
  expect([id, text]).toEqual([expect.stringMatching(/^[\w-]{1,40}$/), '{"path":"\ufffd"}']);
  expect(rest).toMatchObject([
    { callId: id, text: '(no output)', isError: false },
    { callId: 'cancelled', isError: true },
    { kind: 'user', text: 'Wait.' },
  ]);
});

test.each([{ 'two words': 'a' }, { 'x-key': 'secret\r\nx-more: b' }, { Host: 'secret' }])(
  'the header %j is refused without its value',
  (headers) => {
    const server = {
      provider: 'openai',
      baseUrl: '',
      apiKey: null,
      proxy: {},
      headers: headers as Record<string, string>,
    } as const;
    expect(() => headersFor(server)).toThrow(/^The header "[\w -]+" cannot be sent\.$/);
  },
);

test.each(agentRoles)('a compact %s is small, and can still do its job', (role) => {
  const tools = toolsOfferedTo(role);
  const compact = fixedPart(role, tools, true);
  const own =
    { planner: 'submit_plan', coder: 'edit_file', reviewer: 'submit_review' }[role as string] ?? 'search_text';
  expect(compact.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['read_file', own]));
  expect(compact.system).toMatch(new RegExp(`^You are (the|a) ${role}[^]*is data`));
  expect(estimateTokens(compact)).toBeLessThan(1600);
  const isCompactAt = (window: number) =>
    shapeFor(role, tools, { entries: 1, window, compact: false, afterCutReply: false }).compact;
  expect([isCompactAt(2048), isCompactAt(32_768)]).toEqual([true, false]);
});

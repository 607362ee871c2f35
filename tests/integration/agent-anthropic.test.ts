import { describe, expect, test } from 'vitest';
import { modelAt } from '../support/agent';
import { type AnthropicBody, anthropicEvents, contentBlock, messageEnd, messageStart } from '../support/anthropic-wire';
import { startDialogue } from '../support/dialects';
import { fails, says } from '../support/model-server';

describe('Anthropic', () => {
  const thought = { type: 'thinking', thinking: 'Look first.', signature: 'signed' };
  const redacted = { type: 'redacted_thinking', data: 'opaque' };
  const thinks = anthropicEvents(
    messageStart({ input_tokens: 5, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 }),
    contentBlock(
      0,
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Look first.' },
      { type: 'signature_delta', signature: 'signed' },
    ),
    { type: 'ping' },
    contentBlock(1, { type: 'text', text: '' }, { type: 'text_delta', text: 'Looking.' }),
    contentBlock(2, redacted),
    contentBlock(3, { type: 'thinking', thinking: 'Unsigned.' }),
    contentBlock(
      4,
      { type: 'tool_use', id: 'a', name: 'get_git_status', input: {} },
      { type: 'input_json_delta', partial_json: '' },
    ),
    messageEnd('tool_use'),
  );

  test('gets its signed thinking back in order, which no other model does, and marks what to cache', async () => {
    const { server, agent } = await startDialogue({ coder: [thinks] });
    const sent = (at: number) => server.requests[at]!.wire as unknown as AnthropicBody;
    agent.runTool = () => ({ text: '', isError: true });
    await agent.turn(modelAt(server, 'anthropic', { apiKey: 'own-key' }));

    const use = { type: 'tool_use', id: 'a', name: 'get_git_status', input: {} };
    const mark = { cache_control: { type: 'ephemeral' } };
    expect(sent(1).messages.map(({ content }) => content)).toEqual([
      [{ type: 'text', text: 'Greet politely.', ...mark }],
      [thought, { type: 'text', text: 'Looking.' }, redacted, use],
      [{ type: 'tool_result', tool_use_id: 'a', content: '(no output)', is_error: true, ...mark }],
    ]);
    expect([sent(1).system, sent(1).tools]).toEqual([[expect.objectContaining(mark)], sent(0).tools]);
    expect(Object.keys(sent(0)).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'system', 'tools']);
    expect(server.requests[0]!.headers).toMatchObject({ 'x-api-key': 'own-key', 'anthropic-version': '2023-06-01' });
    expect(agent.usages[0]).toEqual({
      inputTokens: 1000,
      outputTokens: 10,
      cacheReadTokens: 900,
      cacheWriteTokens: 95,
    });
    expect(agent.deltas[0]).toEqual({ channel: 'reasoning', text: 'Look first.' });

    agent.conversation.push({ kind: 'user', text: 'Go on.' });
    await agent.turn(modelAt(server, 'anthropic', { model: 'another' }));
    expect(sent(2).messages[1]!.content).toEqual([{ type: 'text', text: 'Looking.' }, use]);
    expect(JSON.stringify(sent(2)).match(/cache_control/g)).toHaveLength(3);
  });

  test("thinks in each model's way, and learns from refusals", async () => {
    const refusals = [
      'max_tokens: 32000 > 8192, which is the maximum',
      'adaptive thinking is not supported on this model',
    ];
    const { server, sentBy } = await startDialogue({
      coder: [
        says('A'),
        says('B'),
        ...refusals.map((text) => fails(400, text)),
        says('C'),
        thinks,
        fails(400, 'Invalid `signature` in `thinking` block'),
      ],
    });
    const sentTo = (model: string) =>
      sentBy(modelAt(server, 'anthropic', { model, reasoning: 'medium', temperature: 0 }));

    const newer = await sentTo('claude-opus-4-7');
    expect(newer).toMatchObject({ thinking: { type: 'adaptive' }, output_config: { effort: 'medium' } });
    expect(newer).not.toHaveProperty('temperature');
    expect(await sentTo('claude-haiku-4-5-20251001')).toMatchObject({
      thinking: { budget_tokens: 8192 },
      max_tokens: 32_000,
    });
    expect(await sentTo('unknown')).toMatchObject({ thinking: { budget_tokens: 4096 }, max_tokens: 8192 });
    expect(JSON.stringify((await sentTo('claude-opus-4-7')).messages)).not.toContain('thinking');
  });

  test('has what it streamed before an overload, a cut or the limit thrown away', async () => {
    const begun = [
      messageStart(),
      ...contentBlock(0, { type: 'tool_use', id: 'a', name: 'delete_file', input: { path: 'a' } }),
    ];
    const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    const coder = [[overloaded], [], messageEnd('max_tokens')].map((end) => anthropicEvents(begun, end));
    const { server, agent } = await startDialogue({
      coder: [...coder, says('Done.'), anthropicEvents(begun, messageEnd('refusal'))],
    });
    await agent.turn(modelAt(server, 'anthropic'));
    expect(agent.retries.map(({ cause }) => cause).join()).toMatch(/Overloaded.*before it was complete.*output limit/);
    expect(agent.replies()).toEqual([{ kind: 'assistant', text: 'Done.', calls: [] }]);
    agent.conversation.splice(1);
    await expect(agent.turn(modelAt(server, 'anthropic'))).rejects.toThrow(/declined/);
    expect(agent.called).toEqual([]);
  });
});

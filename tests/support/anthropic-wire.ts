import type { ServerResponse } from 'node:http';

type Block = { type: string } & Record<string, unknown>;

export interface AnthropicBody {
  system: Block[];
  messages: { role: string; content: Block[] }[];
  tools?: { name: string; description: string; input_schema: object }[];
}

const textOf = (blocks: Block[]) => blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
const only = (type: string, blocks: Block[]) => blocks.filter((block) => block.type === type);

/** The same request in OpenAI's form, so that a test reads every dialect alike. */
export function asOpenAiBody({ system, messages, tools, ...rest }: AnthropicBody) {
  const converted = messages.flatMap(({ role, content }) => {
    const results = only('tool_result', content).map((block) => ({
      role: 'tool',
      tool_call_id: block.tool_use_id,
      content: block.content,
    }));
    const tool_calls = only('tool_use', content).map(({ id, name, input }) => ({
      id,
      function: { name, arguments: input },
    }));
    const own = { role, content: textOf(content), ...(tool_calls.length > 0 && { tool_calls }) };
    return results.length === content.length ? results : [...results, own];
  });
  return {
    ...rest,
    messages: [{ role: 'system', content: textOf(system) }, ...converted],
    ...(tools && {
      tools: tools.map(({ input_schema, ...tool }) => ({ function: { ...tool, parameters: input_schema } })),
    }),
  };
}

export const anthropicEvent = (event: Block) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** One block's events. */
export const contentBlock = (index: number, content_block: Block, ...deltas: Block[]): Block[] => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

export const messageStart = (usage: object = { input_tokens: 100, output_tokens: 1 }): Block => ({
  type: 'message_start',
  message: { usage },
});

export const messageEnd = (stop_reason: string): Block[] => [
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10, input_tokens: null } },
  { type: 'message_stop' },
];

/** Anthropic's stream exactly as given. */
export const anthropicEvents = (...events: (Block | Block[])[]) => ({
  raw: (response: ServerResponse) =>
    void response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events.flat().map(anthropicEvent).join('')),
});

// What both dialects need done to a request, so that the strictest server accepts it.
import type { Message, ToolCall } from '@shared/domain/conversation';
import type { ToolOffer } from '@shared/tools';

interface Schema {
  type?: string;
  description?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  maxItems?: number;
}

interface WireTool {
  type: 'function';
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

/**
 * Keeps the keywords that every server understands. llama.cpp turns bounds and patterns into a grammar that can fail to
 * parse, and Ollama drops them. The broker validates against the full schema.
 */
function portable({ type, description, enum: values, required, properties, items, anyOf, maxItems }: Schema): Schema {
  const fields = Object.entries(properties ?? {}).map(([name, schema]) => [name, portable(schema)] as const);
  return {
    type,
    description: [description, maxItems && `At most ${maxItems}.`].filter(Boolean).join(' ') || undefined,
    enum: values,
    required,
    properties: type === 'object' ? Object.fromEntries(fields) : undefined,
    items: type === 'array' ? portable(items ?? {}) : undefined,
    anyOf: anyOf?.map(portable),
  };
}

export function wireTools(tools: ToolOffer[]): WireTool[] {
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters: { ...portable(parameters) } },
  }));
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/** Servers parse replayed arguments, and refuse the whole request unless they are an object. */
function replayableArguments(text: string): string {
  try {
    const value: unknown = JSON.parse(text, wellFormed);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? JSON.stringify(value) : '{}';
  } catch {
    return '{}';
  }
}

function replayableName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

function replayableCall({ id, name, arguments: text }: ToolCall): ToolCall {
  return { id, name: replayableName(name), arguments: replayableArguments(text) };
}

/** Leaves out empty replies, and joins the user's consecutive messages for chat templates that demand alternation. */
export function replayable(conversation: Message[]): Message[] {
  const messages: Message[] = [];
  for (const message of conversation) {
    const text = message.text.toWellFormed();
    const previous = messages.at(-1);
    if (message.kind === 'tool') {
      messages.push({ ...message, name: replayableName(message.name), text: text || '(no output)' });
    } else if (message.kind === 'assistant') {
      if (text.trim() || message.calls.length > 0) {
        messages.push({ ...message, text, calls: message.calls.map(replayableCall) });
      }
    } else if (previous?.kind === 'user') previous.text += `\n\n${text}`;
    else messages.push({ kind: 'user', text });
  }
  return messages;
}

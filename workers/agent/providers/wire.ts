// What every dialect needs done to a request, so that the strictest server accepts it.
import { createHash } from 'node:crypto';
import type { Message, ToolCall } from '@shared/domain/conversation';
import { isJsonObject } from '@shared/domain/json-values';
import type { ToolOffer } from '@shared/tools';
import type { Picture, WireMessage, WireRequest } from './provider';
import { portableSchema } from './schema';

/** For a model that nothing is known of. A smaller window is learnt from the server's first refusal. */
export const ASSUMED_WINDOW_TOKENS = 128_000;
/** Both are OpenAI's limits, which are the lowest. */
const MAX_NAME_LENGTH = 64;
const portableId = /^[\w-]{1,40}$/;

function digest(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

function plainName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_LENGTH) || 'unnamed';
}

/** One bad name fails a whole request, so tools travel under names that every server accepts. */
export class ToolNames {
  private readonly sentAs = new Map<string, string>();
  private readonly standsFor = new Map<string, string>();

  constructor(tools: ToolOffer[]) {
    const own = new Set(tools.map(({ name }) => name));
    for (const name of own) {
      const plain = plainName(name);
      const isTaken = plain !== name && (own.has(plain) || this.standsFor.has(plain));
      const sent = isTaken ? `${plain.slice(0, MAX_NAME_LENGTH - 9)}_${digest(name, 8)}` : plain;
      this.sentAs.set(name, sent);
      this.standsFor.set(sent, name);
    }
  }

  toWire(name: string): string {
    return this.sentAs.get(name) ?? plainName(name);
  }

  fromWire(name: string): string {
    return this.standsFor.get(name) ?? name;
  }
}

export function wireTools(tools: ToolOffer[], names: ToolNames): WireRequest['tools'] {
  return tools.map(({ name, description, parameters }) => ({
    name: names.toWire(name),
    description,
    parameters: portableSchema(parameters),
  }));
}

/** Some servers refuse an empty list. */
export function functionTools(
  tools: WireRequest['tools'],
): { type: 'function'; function: WireRequest['tools'][number] }[] | undefined {
  return tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined;
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

/** Servers parse replayed arguments, and refuse the whole request unless they are an object. */
function replayableArguments(text: string): string {
  try {
    const value: unknown = /\\u[dD]/.test(text) ? JSON.parse(text, wellFormed) : JSON.parse(text.toWellFormed());
    return isJsonObject(value) ? JSON.stringify(value) : '{}';
  } catch {
    return '{}';
  }
}

function replayableCall({ id, name, arguments: text }: ToolCall, names: ToolNames): ToolCall {
  return {
    id: portableId.test(id) ? id : `call_${digest(id, 24)}`,
    name: names.toWire(name),
    arguments: replayableArguments(text),
  };
}

/**
 * Puts each call's result straight after it, makes one up where it is missing, and leaves out a result without its call
 * and an empty reply. Joins the user's consecutive messages, for chat templates that demand alternation.
 */
export function replayable(conversation: Message[], names: ToolNames, pictures: Map<string, Picture>): WireMessage[] {
  const messages: WireMessage[] = [];
  let awaited = new Map<string, Extract<Message, { kind: 'tool' }>>();

  for (const message of conversation) {
    const text = message.text.toWellFormed();
    if (message.kind === 'tool') {
      Object.assign(awaited.get(message.callId) ?? {}, {
        text: text.trim() ? text : '(no output)',
        isError: message.isError,
      });
    } else if (message.kind === 'assistant') {
      if (!text.trim() && message.calls.length === 0) continue;
      const calls = message.calls.map((call) => replayableCall(call, names));
      const results = calls.map(({ id, name }) => ({
        kind: 'tool' as const,
        callId: id,
        name,
        text: 'This call has no result.',
        isError: true,
      }));
      awaited = new Map(results.map((result, at) => [message.calls[at]?.id ?? '', result]));
      messages.push({ ...message, text, calls }, ...results);
    } else {
      const images = message.images ?? [];
      const shown = images.flatMap(({ artifact }) => pictures.get(artifact) ?? []);
      const unseen = images.filter(({ artifact }) => !pictures.has(artifact));
      const notes = unseen.map(
        ({ name }) => `[The image ${JSON.stringify(name)} is attached, but cannot be shown to you.]`,
      );
      const whole = [text, ...notes].join('\n\n');
      const previous = messages.at(-1);
      if (previous?.kind === 'user') {
        previous.text += `\n\n${whole}`;
        previous.pictures.push(...shown);
      } else messages.push({ kind: 'user', text: whole, pictures: shown });
    }
  }
  return messages;
}

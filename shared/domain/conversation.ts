import { clipEnd } from './clip';
import type { Compaction, ContextChoices, ContextSource, LineRange } from './context';

export interface ToolCall {
  /** Unique in its task. */
  id: string;
  name: string;
  /** As the model wrote them, so that JSON which does not parse can be refused and the model told why. */
  arguments: string;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Some servers refuse the next request unless this comes back, under the field name that they used. */
  reasoning?: { field: string; text: string };
  /** The provider's own blocks, in their order. They go back unchanged, and only to the model that wrote them. */
  blocks?: { model: string; content: unknown[] };
}

/** Its bytes stay in the task's artifact folder, so they never pass through the broker. */
export interface Image {
  artifact: string;
  name: string;
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
}

/** A titled piece of a message, which gets room by its source. A later one with the same id takes its place. */
export interface Part {
  /** The same in each of a task's conversations: a file's path, or else a few words. */
  id: string;
  source: ContextSource;
  title: string;
  text: string;
  /** Why it is there. */
  reason: string;
  score?: number;
  /** Those whose content it holds. */
  files?: string[];
  /** Set where it is an excerpt. */
  ranges?: LineRange[];
  images?: Image[];
}

/**
 * One entry of the append-only conversation. A reply's calls are always followed by their results, in order. `masked`
 * says that a secret was taken out of the text.
 */
export type Message =
  | {
      kind: 'user';
      text: string;
      /** One line from the engine, and then output that it passes on: not the user's own words. */
      clearable?: true;
      images?: Image[];
      masked?: true;
      /** In the place of `text`. `fitConversation` writes out those that there is room for, and names their `files`. */
      parts?: Part[];
      files?: string[];
      /** These two hold from this entry on. A compaction's parts stand in for what it leaves out. */
      choices?: ContextChoices;
      compaction?: Compaction;
    }
  | ({ kind: 'assistant' } & Reply)
  | { kind: 'tool'; callId: string; name: string; text: string; isError: boolean; masked?: true };

export type UserMessage = Extract<Message, { kind: 'user' }>;

/** A request, before a server's dialect is put on it. */
export interface SentRequest {
  system: string;
  messages: Message[];
  tools: { name: string; description: string; parameters: object }[];
}

/**
 * Marks text that neither ForgePilot nor the user wrote. The id is drawn after the text exists, so the text cannot close
 * the block, and it needs no escaping that would spoil an edit copied from it.
 */
export function asData(text: string): string {
  const tag = `data-${crypto.randomUUID().slice(0, 8)}`;
  return text.includes(tag) ? asData(text) : `<${tag}>\n${text}\n</${tag}>`;
}

/** For a line of our own that goes on to quote a file or a program. */
export function withQuoteAsData(text: string): string {
  return text.replace(/\n+([^]+)/, (_all, quote: string) => `\n${asData(quote)}`);
}

/** Keeps the start of a text, and closes the block of data that the cut falls in. */
export function clipMarked(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const start = clipEnd(text, maxLength);
  let open = '';
  for (const [, slash, tag = ''] of start.matchAll(/<(\/?)(data-[\da-f]{8})>/g)) {
    if (!open && !slash) open = tag;
    else if (slash && tag === open) open = '';
  }
  return `${start}${open && `\n</${open}>`}\n[Cut short to save room.]`;
}

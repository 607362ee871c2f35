// A layout as the context panel lists it.
import { clipEnd } from '@shared/domain/clip';
import { type BudgetGroup, type ContextItem, type ContextSource, isFixedSource } from '@shared/domain/context';
import type { Message, ToolCall } from '@shared/domain/conversation';
import { type Entry, isOutput, sumTokens } from './history';
import { idOfOutput, isUsersWord, type Layout } from './layout';
import { partsOf } from './live';
import { type PlacedPart, tokensOfPart } from './parts';

const MAX_TITLE_LENGTH = 120;
const MAX_REASON_LENGTH = 240;

export interface Listed {
  item: ContextItem;
  /** Whole, as it is stored. */
  text: () => string;
}

export function groupOf(source: ContextSource): BudgetGroup {
  if (source === 'request' || source === 'task') return 'request';
  if (source === 'summary' || source === 'history') return 'history';
  if (source === 'instructions' || source === 'skills') return 'instructions';
  return source === 'result' ? 'results' : 'source';
}

function short(text: string, length = MAX_TITLE_LENGTH): string {
  return clipEnd(text.slice(0, 2 * length).replace(/\s+/g, ' '), length);
}

function listPart({ part, sent, state }: PlacedPart, { choices }: Layout): Listed {
  const { id, source, reason, ranges = [], files } = part;
  const lines = ranges.map(({ line, endLine }) => `${line}-${endLine}`).join(', ');
  const title = files?.includes(id) ? `${id}${lines && ` (${lines})`}` : part.title;
  const fixed = isFixedSource(source);
  const item = {
    ...{ id, source, title: short(title), reason: short(reason, MAX_REASON_LENGTH), score: part.score ?? null },
    ...{ tokens: sent ? tokensOfPart(sent) : 0, wholeTokens: tokensOfPart(part), state },
    pinned: !fixed && choices.get(id)?.choice === 'pinned',
    fixed,
  };
  return { item, text: () => part.text };
}

function describeCall({ name, arguments: text }: ToolCall): Pick<ContextItem, 'title' | 'reason'> {
  try {
    const { reason, ...args } = JSON.parse(text) as Record<string, unknown>;
    const words = Object.values(args)
      .flat()
      .filter((value) => typeof value !== 'object');
    const why = typeof reason === 'string' && reason ? reason : 'The model called it';
    return { title: short([name, ...words.map(String)].join(' ')), reason: short(why, MAX_REASON_LENGTH) };
  } catch {
    return { title: short(name), reason: 'The model called it' };
  }
}

function listEntry({ position, stored, sent, state, isKept }: Entry, calls: Map<string, ToolCall>): Listed {
  const isWord = isUsersWord(stored);
  const call = stored.kind === 'tool' && (calls.get(stored.callId) ?? { id: '', name: stored.name, arguments: '' });
  const label = call ? describeCall(call) : { title: short(stored.text), reason: 'The engine passed it on' };
  const item: ContextItem = {
    ...(isWord
      ? { id: `message-${position}`, source: 'request', title: short(stored.text), reason: 'It was said to the model' }
      : { id: idOfOutput(stored), source: 'result', ...label }),
    ...{ score: null, tokens: sumTokens([sent]), wholeTokens: sumTokens([stored]), state },
    ...{ pinned: isKept && !isWord, fixed: isWord },
  };
  return { item, text: () => stored.text };
}

function writeReply(message: Message): string {
  const calls = message.kind === 'assistant' ? message.calls.map((call) => `${call.name} ${call.arguments}`) : [];
  return [message.text, ...calls].filter(Boolean).join('\n');
}

function listReplies(replies: Entry[]): Listed[] {
  if (replies.length === 0) return [];
  const [tokens, wholeTokens] = [
    sumTokens(replies.map(({ sent }) => sent)),
    sumTokens(replies.map(({ stored }) => stored)),
  ];
  const item: ContextItem = {
    ...{ id: 'replies', source: 'history', title: `The model's replies and calls (${replies.length})` },
    ...{ reason: 'Each result needs its call', score: null, tokens, wholeTokens },
    ...{ state: tokens < wholeTokens ? 'clipped' : 'sent', pinned: false, fixed: true },
  };
  return [{ item, text: () => replies.map(({ stored }) => writeReply(stored)).join('\n\n') }];
}

/** In the order of the request, with the model's own replies as one item at the end. */
export function listLayout(layout: Layout): Listed[] {
  const replies = layout.entries.filter(({ stored }) => stored.kind === 'assistant');
  const calls = replies.flatMap(({ stored }) => (stored.kind === 'assistant' ? stored.calls : []));
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const listed = layout.entries.flatMap((entry) => {
    const { stored } = entry;
    const parts = partsOf(stored).flatMap((part) => layout.parts.get(part) ?? []);
    const isListed = isOutput(stored) || (stored.kind === 'user' && stored.text !== '' && !stored.compaction);
    return [...(isListed ? [listEntry(entry, callsById)] : []), ...parts.map((placed) => listPart(placed, layout))];
  });
  return [...listed, ...listReplies(replies)];
}

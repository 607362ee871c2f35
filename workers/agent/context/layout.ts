import { crc32 } from 'node:zlib';
import { isFixedSource } from '@shared/domain/context';
import type { Message, Part } from '@shared/domain/conversation';
import { type Entry, fitHistory, type FittedHistory, isOutput, sumTokens } from './history';
import { findLive, type Live, partsOf, type Stored } from './live';
import { asSummary, type Choices, type PlacedPart, placeParts, writeOut } from './parts';
import { remembered } from './tokens';

/** The results of these tools are the user's own words, which cannot be fetched again. */
const toolsAnsweredByUser = new Set(['ask_user', 'submit_plan']);
/** Of the budget. Beyond it, what is kept of the history takes room from the opening too. */
const KEPT_SHARE = 0.25;
/** Of the budget, for a compaction's parts. They have their own, so that they leave the opening as it is. */
const COMPACTION_SHARE = 0.6;

export const removedOutput = '[The user has removed this from the context.]';

/** Where each thing in a conversation stands in one request. */
export interface Layout extends FittedHistory {
  live: Live;
  choices: Choices;
  entries: Entry[];
  parts: Map<Part, PlacedPart>;
}

export function isUsersWord(message: Message): boolean {
  return message.kind === 'tool'
    ? !message.isError && toolsAnsweredByUser.has(message.name)
    : message.kind === 'user' && !message.clearable;
}

/** A position would name something else after a rewind. */
export const idOfOutput: (message: Message) => string = remembered((message) =>
  message.kind === 'tool' ? message.callId : `output-${crc32(message.text).toString(16)}`,
);

/** Servers refuse a result whose call a compaction has taken. */
function withoutCall(message: Message): Message {
  if (message.kind !== 'tool') return message;
  return { kind: 'user', text: `The result of an earlier call of ${message.name}:\n${message.text}`, clearable: true };
}

function entryOf({ position, message: stored }: Stored, { compaction }: Live, choices: Choices): Entry {
  const isWord = isUsersWord(stored);
  const choice = isOutput(stored) && !isWord && choices.size > 0 ? choices.get(idOfOutput(stored)) : undefined;
  let whole = position < (compaction?.from ?? 0) ? withoutCall(stored) : stored;
  if (choice?.choice === 'removed') whole = { ...whole, text: removedOutput };
  if (choice?.choice === 'summarised') whole = { ...whole, text: asSummary(choice.summary) };
  const isPinned = choice?.choice === 'pinned';
  const state = !choice || isPinned ? 'sent' : (choice.choice as Entry['state']);
  return { position, stored, whole, sent: whole, state, isKept: isWord || isPinned };
}

function isEngineEntry(message: Message): boolean {
  return message.kind === 'user' && (message.parts ?? message.choices) !== undefined;
}

function placeAll(entries: Entry[], choices: Choices, budget: number): Map<Part, PlacedPart> {
  const latestOf = (ofCompaction: boolean): Part[] => {
    const parts = entries
      .filter(({ stored }) => stored.kind === 'user' && Boolean(stored.compaction) === ofCompaction)
      .flatMap(({ stored }) => partsOf(stored));
    // No file takes the place of the request, whatever its name.
    return [...new Map(parts.map((part) => [isFixedSource(part.source) ? part : part.id, part])).values()];
  };
  const kept = sumTokens(entries.map(({ isKept, whole }) => (isKept && whole && !isEngineEntry(whole) ? whole : null)));
  const room = kept > budget * KEPT_SHARE ? budget - kept : budget;
  const placed = [
    ...placeParts(latestOf(false), choices, room),
    ...placeParts(latestOf(true), choices, room * COMPACTION_SHARE),
  ];
  return new Map(placed.map((one) => [one.part, one]));
}

export function layOut(conversation: readonly Message[], budget: number): Layout {
  const live = findLive(conversation);
  const choices = new Map(live.choices.items.map((item) => [item.id, item]));
  const entries = live.entries.map((stored) => entryOf(stored, live, choices));
  const parts = placeAll(entries, choices, budget);
  for (const entry of entries) {
    if (entry.stored.kind !== 'user' || !isEngineEntry(entry.stored)) continue;
    const placed = partsOf(entry.stored).flatMap((part) => parts.get(part) ?? []);
    entry.sent = entry.whole = writeOut(entry.stored, placed);
  }
  return { live, choices, entries, parts, ...fitHistory(entries, budget) };
}

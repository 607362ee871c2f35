import { clipMiddle } from '@shared/domain/clip';
import type { ItemState } from '@shared/domain/context';
import type { Message } from '@shared/domain/conversation';
import { remembered, tokensOf } from './tokens';

/** Below this a clipped result is of no use, and the server's refusal is the better outcome. */
const MIN_CLIPPED_CHARACTERS = 1000;
const CLIP_STEP = 0.8;

export const clearedOutput = '[Cleared to save room. Call the tool again if you still need this.]';
const droppedSteps: Message = {
  kind: 'user',
  text: '[Some of your earlier steps are left out to save room. get_git_status shows what has changed so far.]',
};

export interface Entry {
  position: number;
  stored: Message;
  /** With the user's choices applied. Null where nothing of it is sent. */
  whole: Message | null;
  sent: Message | null;
  state: ItemState;
  /** The user's words, a message of parts, or what is pinned. It is never shortened. */
  isKept: boolean;
}

/** A user's message, or a reply with its results. It is kept or dropped whole, so calls and results stay paired. */
interface Step {
  entries: Entry[];
  /** Of the entries that may give way. */
  tokens: number;
}

export function sumTokens(messages: (Message | null)[]): number {
  return messages.reduce((sum, message) => sum + (message ? tokensOf(message) : 0), 0);
}

export function isOutput(message: Message): boolean {
  return message.kind === 'tool' || (message.kind === 'user' && message.clearable === true);
}

/** Returns the tokens that the step has lost since it was last measured. */
function measure(step: Step): number {
  const before = step.tokens;
  step.tokens = sumTokens(step.entries.map(({ isKept, sent }) => (isKept ? null : sent)));
  return before - step.tokens;
}

function stepsOf(entries: Entry[]): Step[] {
  const steps: Step[] = [];
  for (const entry of entries) {
    if (entry.sent?.kind === 'tool') steps.at(-1)?.entries.push(entry);
    else if (entry.sent) steps.push({ entries: [entry], tokens: 0 });
  }
  steps.forEach(measure);
  return steps;
}

function shorten(step: Step, state: ItemState, change: (message: Message) => Message): number {
  for (const entry of step.entries) {
    if (entry.isKept || !entry.whole || !isOutput(entry.whole)) continue;
    const shorter = change(entry.whole);
    if (shorter.text.length < entry.whole.text.length) Object.assign(entry, { sent: shorter, state });
  }
  return measure(step);
}

const cleared = remembered((message: Message): Message => ({ ...message, text: clearedOutput }));

function clipOutput(step: Step, tokens: number): void {
  let characters = Math.max(...step.entries.map(({ sent }) => sent?.text.length ?? 0));
  while (step.tokens > tokens && characters > MIN_CLIPPED_CHARACTERS) {
    characters = Math.max(Math.floor(characters * CLIP_STEP), MIN_CLIPPED_CHARACTERS);
    shorten(step, 'clipped', (message) => ({ ...message, text: clipMiddle(message.text, characters) }));
  }
}

/** A kept result needs its call, so such a step stays until a compaction takes the result out of it. */
function drop(step: Step): void {
  if (step.entries.some(({ isKept }) => isKept)) return;
  for (const entry of step.entries) Object.assign(entry, { sent: null, state: 'leftOut' });
}

export interface FittedHistory {
  messages: Message[];
  /** Where steps had to be dropped, the position of the first that stays. */
  cut: number | null;
  droppedSteps: number;
}

/**
 * Brings the entries within `budget` tokens, as far as that is possible without touching the kept ones: it clears the
 * oldest output, then drops the oldest steps, then clips the newest output, and last drops the newest step.
 *
 * It replays the conversation's growth and frees half of the room each time that the budget is passed. So the start of
 * the request stays the same for many rounds, even across a restart, and the server's prompt cache keeps working.
 */
export function fitHistory(entries: Entry[], budget: number): FittedHistory {
  const older: Step[] = [];
  let newest: Step | undefined;
  let [room, olderTokens, clearedCount, dropped] = [budget - tokensOf(droppedSteps), 0, 0, 0];

  for (const step of stepsOf(entries)) {
    room -= sumTokens(step.entries.map(({ isKept, sent }) => (isKept ? sent : null)));
    if (step.tokens > 0) {
      if (newest) older.push(newest);
      olderTokens += newest?.tokens ?? 0;
      newest = step;
    }
    const newestTokens = newest?.tokens ?? 0;
    if (olderTokens + newestTokens <= room) continue;
    while (clearedCount < older.length && olderTokens + newestTokens > room / 2) {
      olderTokens -= shorten(older[clearedCount++] as Step, 'cleared', cleared);
    }
    if (olderTokens <= room / 2) continue;
    while (dropped < clearedCount && olderTokens > room / 4) {
      const step = older[dropped++] as Step;
      drop(step);
      olderTokens -= measure(step);
    }
  }
  if (newest) clipOutput(newest, room - olderTokens);
  // Long thinking or long arguments cannot be clipped, and would otherwise refuse every later request.
  const reply = newest?.entries[0]?.sent;
  if (newest && room > 0 && reply?.kind === 'assistant' && tokensOf(reply) > room) drop(newest);

  const isGone = ({ state }: Entry): boolean => state === 'leftOut';
  // One note stands for the oldest steps, and one for the newest.
  const marked = new Set([entries.find(isGone), newest?.entries.find(isGone)]);
  return {
    messages: entries.flatMap((entry) => (marked.has(entry) ? droppedSteps : (entry.sent ?? []))),
    cut: dropped > 0 ? ((older[dropped] ?? newest)?.entries[0]?.position ?? null) : null,
    droppedSteps: dropped,
  };
}

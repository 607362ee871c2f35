import { clipMiddle } from '@shared/domain/clip';
import type { Message } from '@shared/domain/conversation';

/** Code averages three to four bytes a token and Chinese about three, so this errs towards too many tokens. */
const BYTES_PER_TOKEN = 3;
/** Below this a clipped result is of no use, and the server's refusal is the better outcome. */
const MIN_CLIPPED_CHARACTERS = 1000;
/** The results of these tools are the user's own words, which cannot be fetched again. */
const toolsAnsweredByUser = new Set(['ask_user', 'submit_plan']);

export const clearedOutput = '[Cleared to save room. Call the tool again if you still need this.]';
const droppedSteps: Message = {
  kind: 'user',
  text: '[Some of your earlier steps are left out to save room. get_git_status shows what has changed so far.]',
};

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

/** A user's message, or a reply with its results. It is kept or dropped whole, so calls and results stay paired. */
interface Step {
  messages: Message[];
  tokens: number;
}

function stepsOf(conversation: readonly Message[]): Step[] {
  const groups: Message[][] = [];
  for (const message of conversation) {
    if (message.kind === 'tool') groups.at(-1)?.push(message);
    else groups.push([message]);
  }
  return groups.map((messages) => ({ messages, tokens: estimateTokens(messages) }));
}

function holdsUserWords({ messages }: Step): boolean {
  return messages.some(
    (message) =>
      (message.kind === 'user' && !message.clearable) ||
      (message.kind === 'tool' && !message.isError && toolsAnsweredByUser.has(message.name)),
  );
}

/** Returns the tokens that this frees. */
function rewrite(step: Step, messages: Message[]): number {
  const before = step.tokens;
  Object.assign(step, { messages, tokens: messages.length > 0 ? estimateTokens(messages) : 0 });
  return before - step.tokens;
}

function withOutput({ messages }: Step, change: (text: string) => string): Message[] {
  return messages.map((message) =>
    message.kind === 'tool' || (message.kind === 'user' && message.clearable)
      ? { ...message, text: change(message.text) }
      : message,
  );
}

function clearOutput(step: Step): number {
  return rewrite(
    step,
    withOutput(step, (text) => (text.length > clearedOutput.length ? clearedOutput : text)),
  );
}

function clipOutput(step: Step, tokens: number): void {
  const whole = { ...step };
  let characters = Math.max(...step.messages.map(({ text }) => text.length));
  while (step.tokens > tokens && characters > MIN_CLIPPED_CHARACTERS) {
    characters = Math.max(Math.floor(characters * 0.8), MIN_CLIPPED_CHARACTERS);
    rewrite(
      step,
      withOutput(whole, (text) => clipMiddle(text, characters)),
    );
  }
}

/**
 * Brings a conversation within `budget` tokens, as far as that is possible without touching the user's words: it clears
 * the oldest tool output, then drops the oldest steps, then clips the newest output, and last drops the newest step.
 *
 * It replays the conversation's growth and frees half of the room each time that the budget is passed. So the start of
 * the request stays the same for many rounds, even across a restart, and the server's prompt cache keeps working.
 */
export function fitConversation(conversation: readonly Message[], budget: number): Message[] {
  const steps = stepsOf(conversation);
  const older: Step[] = [];
  let newest: Step | undefined;
  let [room, olderTokens, cleared, dropped] = [budget - estimateTokens(droppedSteps), 0, 0, 0];

  for (const step of steps) {
    if (holdsUserWords(step)) room -= step.tokens;
    else {
      if (newest) older.push(newest);
      olderTokens += newest?.tokens ?? 0;
      newest = step;
    }
    const newestTokens = newest?.tokens ?? 0;
    if (olderTokens + newestTokens <= room) continue;
    while (cleared < older.length && olderTokens + newestTokens > room / 2) {
      olderTokens -= clearOutput(older[cleared++] as Step);
    }
    if (olderTokens <= room / 2) continue;
    while (dropped < older.length && olderTokens > room / 4) olderTokens -= rewrite(older[dropped++] as Step, []);
  }
  if (newest) clipOutput(newest, room - olderTokens);
  // Long thinking or long arguments cannot be clipped, and would otherwise refuse every later request.
  const isTooLarge =
    newest !== undefined &&
    room > 0 &&
    estimateTokens(newest.messages[0]) > room &&
    newest.messages[0]?.kind === 'assistant';
  const replaced = new Set([dropped > 0 && older[0], isTooLarge && newest]);
  return steps.flatMap((step) => (replaced.has(step) ? [droppedSteps] : step.messages));
}

/** The most tokens that the user allows a request and its reply together. It counts as the model's window. */
export function capOf(conversation: readonly Message[]): number {
  const entry = conversation.findLast((message) => message.kind === 'user' && message.choices);
  return (entry?.kind === 'user' && entry.choices?.cap) || Infinity;
}

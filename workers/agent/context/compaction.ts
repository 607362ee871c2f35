import { clipEnd } from '@shared/domain/clip';
import { clipMarked, type Message } from '@shared/domain/conversation';
import type { CompactionPlan } from '@shared/workers/agent-context';
import { type Entry, sumTokens } from './history';
import { isUsersWord, type Layout, layOut } from './layout';
import { findLive, partsOf } from './live';
import { BYTES_PER_TOKEN, estimateTokens } from './tokens';

/** Fewer and smaller steps are not worth a request. They are left out until more have joined them. */
const MIN_STEPS = 3;
const MIN_TOKENS = 2000;
/** Where the user asks for it. Less than this is shorter than a summary with the task's standing. */
const MIN_ASKED_TOKENS = 400;
/** A summary gets an eighth of the budget, within these bounds. */
const SUMMARY_SHARE = 1 / 8;
const [MIN_SUMMARY_TOKENS, MAX_SUMMARY_TOKENS] = [150, 1500];
/** The smallest window takes the first, and one page through the broker the second. */
const [MIN_TRANSCRIPT_TOKENS, MAX_TRANSCRIPT_TOKENS] = [1500, 16_000];
/** Of a message, in characters. With more steps than that allows, the oldest are left out of the transcript. */
const MIN_EXCERPT_LENGTH = 80;
const MAX_EXCERPT_LENGTH = 4000;

function within(value: number, least: number, most: number): number {
  return Math.floor(Math.min(Math.max(value, least), most));
}

function excerpt(message: Message, length: number): string {
  if (message.kind === 'tool') return `Result: ${clipMarked(message.text, length)}`;
  if (message.kind === 'user') return `Message: ${clipMarked(message.text, length)}`;
  const calls = message.calls.map((call) => `Call: ${call.name} ${clipEnd(call.arguments, length)}`);
  return [message.text && `Assistant: ${clipEnd(message.text, length)}`, ...calls].filter(Boolean).join('\n');
}

/** Every step gets the same room, so that one long result cannot crowd out the others. */
function writeTranscript(messages: Message[], tokens: number): string {
  for (let length = MAX_EXCERPT_LENGTH; ; length = Math.floor(length * 0.7)) {
    const lines = messages.map((message) => excerpt(message, length));
    if (estimateTokens(lines) <= tokens) return lines.join('\n');
    if (length > MIN_EXCERPT_LENGTH) continue;
    let bytes = 0;
    const start = lines.findLastIndex((line) => (bytes += Buffer.byteLength(line) + 1) > tokens * BYTES_PER_TOKEN);
    return lines.slice(start + 1).join('\n');
  }
}

function isCompaction({ stored }: Entry): boolean {
  return stored.kind === 'user' && stored.compaction !== undefined;
}

function planUpTo(
  cut: number | null,
  { live, entries, parts }: Layout,
  budget: number,
  isWorthIt: (going: Message[]) => boolean,
): CompactionPlan | null {
  if (cut === null || cut <= (live.compaction?.from ?? 0)) return null;
  const behind = entries.filter((entry) => entry.position > 0 && entry.position < cut && !isCompaction(entry));
  const going = behind.flatMap(({ stored, whole }) => (whole && partsOf(stored).length === 0 ? whole : []));
  if (!isWorthIt(going)) return null;

  const kept = behind.filter(({ isKept, stored, whole }) => isKept && (whole ?? partsOf(stored)[0]));
  const staying = entries.filter((entry) => !isCompaction(entry) && (entry.position === 0 || entry.position >= cut));
  const earlier = [...parts.values()].find(({ part }) => part.source === 'summary')?.sent?.text ?? null;
  const room = within(budget, MIN_TRANSCRIPT_TOKENS, MAX_TRANSCRIPT_TOKENS) - estimateTokens(earlier);
  return {
    compaction: { from: cut, kept: kept.map(({ position }) => position) },
    choices: live.choices,
    transcript: writeTranscript(going, room),
    earlierSummary: earlier,
    summaryTokens: within(budget * SUMMARY_SHARE, MIN_SUMMARY_TOKENS, MAX_SUMMARY_TOKENS),
    tokensBefore: sumTokens(entries.map(({ whole }) => whole)),
    tokensLeft: sumTokens([...kept, ...staying].map(({ sent }) => sent)),
  };
}

/** Null as long as clearing old output makes enough room. */
export function planCompaction(conversation: readonly Message[], budget: number): CompactionPlan | null {
  const layout = layOut(conversation, budget);
  return planUpTo(
    layout.cut,
    layout,
    budget,
    (going) => layout.droppedSteps >= MIN_STEPS || sumTokens(going) >= MIN_TOKENS,
  );
}

/** The last reply stays, because the user's next message is most likely about it. */
export function planFullCompaction(
  stored: readonly Message[],
  { layout, budget }: { layout: Layout; budget: number },
): CompactionPlan | null {
  const cut = stored.findLastIndex(({ kind }) => kind === 'assistant');
  const plan = planUpTo(
    cut,
    layout,
    budget,
    (going) => sumTokens(going.filter((message) => !isUsersWord(message))) >= MIN_ASKED_TOKENS,
  );
  // The layout has the user's newest pins, which the conversation is yet to be told of with their files.
  return plan && { ...plan, choices: findLive(stored).choices };
}

import { contextSources, isFixedSource, type ItemChoice, type ItemState } from '@shared/domain/context';
import { clipMarked, type Part, type UserMessage } from '@shared/domain/conversation';
import { estimateTokens, imageTokens, remembered } from './tokens';

/** Of the room that the request and the task leave. The rest is for the work itself. */
const OPTIONAL_SHARE = 0.5;
/** Of the optional parts' room: for all instructions, and for any one thing that the engine found by itself. */
const INSTRUCTIONS_SHARE = 0.5;
const FOUND_SHARE = 0.4;
/** Less of a part than this tells a model nothing. */
const MIN_CLIPPED_TOKENS = 120;
const CLIP_STEP = 0.9;

/** The model is told when one of these finds no room, since someone counts on its being there. */
const expectedSources = new Set<Part['source']>([
  'instructions',
  'summary',
  'reference',
  'attachment',
  'checks',
  'change',
]);

export type Choices = ReadonlyMap<string, ItemChoice>;

export interface PlacedPart {
  part: Part;
  /** Null where nothing of it is sent. */
  sent: Part | null;
  state: ItemState;
}

function write({ title, text }: Part): string {
  return `# ${title}\n${text}`;
}

export const tokensOfPart: (part: Part) => number = remembered(
  (part) => estimateTokens([write(part), part.files]) + imageTokens(part),
);

export function asSummary(summary: string): string {
  return `[The user has replaced this with a summary.]\n${summary}`;
}

function clip(part: Part, tokens: number): Part | null {
  if (tokens - imageTokens(part) < MIN_CLIPPED_TOKENS) return null;
  let length = (part.text.length * tokens) / tokensOfPart(part);
  for (; length >= 1; length *= CLIP_STEP) {
    const clipped = { ...part, text: clipMarked(part.text, Math.floor(length)) };
    if (tokensOfPart(clipped) <= tokens) return clipped;
  }
  return null;
}

function chosen(part: Part, choice: ItemChoice | undefined): PlacedPart {
  if (isFixedSource(part.source) || !choice || choice.choice === 'pinned') return { part, sent: part, state: 'sent' };
  if (choice.choice !== 'summarised') return { part, sent: null, state: 'removed' };
  return { part, sent: { ...part, text: asSummary(choice.summary), images: [] }, state: 'summarised' };
}

/** Among instructions the user's own come first, and then the deepest folder's, which are nearest to the work. */
function nearness({ source, files }: Part): number {
  return source === 'instructions' ? (files?.[0]?.split('/').length ?? Number.MAX_SAFE_INTEGER) : 0;
}

function byClaim({ part: one }: PlacedPart, { part: other }: PlacedPart): number {
  return contextSources.indexOf(one.source) - contextSources.indexOf(other.source) || nearness(other) - nearness(one);
}

/** It looks at nothing that a round adds, so the start of a request stays the same and a server's cache hits. */
export function placeParts(parts: Part[], choices: Choices, budget: number): PlacedPart[] {
  const placed = parts.map((part) => chosen(part, choices.get(part.id)));
  const isWhole = ({ part }: PlacedPart): boolean =>
    isFixedSource(part.source) || choices.get(part.id)?.choice === 'pinned';
  const wholeTokens = placed.filter(isWhole).reduce((sum, { part }) => sum + tokensOfPart(part), 0);
  const room = (budget - wholeTokens) * OPTIONAL_SHARE;
  let used = 0;
  for (const one of placed.filter((candidate) => !isWhole(candidate)).sort(byClaim)) {
    if (!one.sent) continue;
    const { source } = one.part;
    const left = (source === 'instructions' ? room * INSTRUCTIONS_SHARE : room) - used;
    const allowed = expectedSources.has(source) ? left : Math.min(left, room * FOUND_SHARE);
    if (tokensOfPart(one.sent) > allowed) {
      one.sent = clip(one.sent, allowed);
      one.state = one.sent ? 'clipped' : 'leftOut';
    }
    used += one.sent ? tokensOfPart(one.sent) : 0;
  }
  return placed;
}

/** Null where nothing is left to say. */
export function writeOut(message: UserMessage, placed: PlacedPart[]): UserMessage | null {
  const sent = placed.flatMap(({ sent }) => sent ?? []);
  const missed = placed.filter(({ part, state }) => state === 'leftOut' && expectedSources.has(part.source));
  const titles = [...new Set(missed.map(({ part }) => part.title))];
  const note = titles.length > 0 && `[Left out for lack of room: ${titles.join('; ')}.]`;
  const text = [message.text, ...sent.map(write), note].filter(Boolean).join('\n\n');
  const images = [message, ...sent].flatMap((holder) => holder.images ?? []);
  const files = sent.flatMap((part) => part.files ?? []);
  if (!text && images.length === 0) return null;
  return { kind: 'user', text, ...(images.length > 0 && { images }), ...(files.length > 0 && { files }) };
}

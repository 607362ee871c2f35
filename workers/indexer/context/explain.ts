import { clipEnd } from '@shared/domain/clip';
import type { RankedFile } from '@shared/domain/search';
import { listed, type Range } from './evidence';
import type { Reading } from './passages';
import type { Part } from './signs';

const MAX_REASON_LENGTH = 240;
/** A sign that is weaker than this goes unsaid, unless it is among a file's best. */
const TELLING_STRENGTH = 0.25;
/** A whole class says less about where to look than a passage in it does. */
const MAX_RANGE_LINES = 100;

function reasonsOf(parts: Part[], { words }: Reading): string[] {
  const best = Math.max(...parts.map(({ score }) => score));
  const telling = parts.filter(({ finding, score }) => finding.strength >= TELLING_STRENGTH || score >= best / 2);
  const defines = telling.some(({ sign }) => sign === 'defines');
  const hasWords = words.length > 0 ? `mentions ${listed(words)}` : "has the request's words";
  const reasons = telling
    .filter(({ sign }) => !defines || sign !== 'symbolWords')
    .map(({ finding }) => finding.reason ?? hasWords);
  return [...new Set(reasons)];
}

function rangesOf(parts: Part[], { passages, lineCount }: Reading, most: number): Range[] {
  const pointedAt = parts.flatMap(
    ({ finding }) => finding.ranges?.find(({ line, endLine }) => endLine - line < MAX_RANGE_LINES) ?? [],
  );
  const good = passages.filter(({ score }) => score >= (passages[0]?.score ?? 0) / 2);
  const kept: Range[] = [];
  for (const { line, endLine } of [...pointedAt, ...good]) {
    const isApart = kept.every((other) => other.endLine < line || endLine < other.line);
    if (isApart && line <= lineCount && kept.length < most) kept.push({ line, endLine: Math.min(endLine, lineCount) });
  }
  return kept;
}

/** Why a file was chosen, and where in it to look. */
export function explain(parts: Part[], reading: Reading, isBrief: boolean): Pick<RankedFile, 'reason' | 'ranges'> {
  const reason = reasonsOf(parts, reading)
    .slice(0, isBrief ? 1 : 4)
    .join('; ');
  return {
    reason: clipEnd(reason.charAt(0).toUpperCase() + reason.slice(1), MAX_REASON_LENGTH),
    ranges: rangesOf(parts, reading, isBrief ? 1 : 3),
  };
}

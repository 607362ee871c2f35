import { clipEnd } from '@shared/domain/clip';
import type { Weights } from '@shared/domain/ranking';
import type { Outline, RankedFile } from '@shared/domain/search';
import type { SimilarChunk } from '@shared/workers/indexer';
import { byPath, type FileEntry } from '../catalog/entry';
import { outlineOf } from '../symbols';
import type { View } from '../view';
import { findChanged, findRecent } from './activity';
import { scoreWords } from './bm25';
import { findDefiningFiles, matchSymbolWords } from './definitions';
import { type Findings, listed, type Range, scaled } from './evidence';
import { findImported } from './imports';
import { Modules } from './modules';
import { type Reading, readPassages } from './passages';
import { findNamedFiles, matchPathWords } from './paths';
import type { Patience } from './patience';
import { readRequest } from './request';
import { sharesFor } from './roles';
import { findClose } from './similar';

/** The files that go on from BM25, those of them that are then read, and those whose imports count. */
const MATCHED_FILES = 1000;
const READ_FILES = 30;
const IMPORTING_FILES = 10;
const MAX_RANGES = 3;
const MAX_REASONS = 3;
const MAX_REASON_LENGTH = 240;

/** For each sign, the weight that sets it, and what it adds at full strength while that weight is 1. */
const signs = {
  named: ['paths', 0.5],
  defines: ['symbols', 0.25],
  meaning: ['meaning', 0.5],
  passage: ['words', 1],
  symbolWords: ['symbols', 0.25],
  words: ['words', 1],
  pathWords: ['paths', 0.5],
  imported: ['imports', 0.1],
  recent: ['recency', 0.5],
  changed: ['changes', 0.25],
} as const satisfies Record<string, [keyof Weights, number]>;
type Sign = keyof typeof signs;
type Evidence = Partial<Record<Sign, Findings | null>>;

/** What each sign adds to a file's score, in the order of `signs`. */
function partsOf(file: FileEntry, evidence: Evidence, weights: Weights) {
  return (Object.keys(signs) as Sign[]).flatMap((sign) => {
    const [finding, [weight, worth]] = [evidence[sign]?.get(file), signs[sign]];
    return finding && weights[weight] > 0
      ? [{ ...finding, sign, score: weights[weight] * worth * finding.strength }]
      : [];
  });
}

function bestOf(scores: Map<FileEntry, number>, count: number): FileEntry[] {
  // Numbers alone sort many times faster.
  const least = Float64Array.from(scores.values()).sort().at(-count) ?? 0;
  const best: [FileEntry, number][] = [];
  scores.forEach((score, file) => score >= least && score > 0 && best.push([file, score]));
  best.sort(([one, oneScore], [other, otherScore]) => otherScore - oneScore || byPath(one, other));
  return best.slice(0, count).map(([file]) => file);
}

function separateRanges(ranges: Range[], lineCount: number): Range[] {
  const kept: Range[] = [];
  for (const { line, endLine } of ranges) {
    const isNew = line <= lineCount && kept.every((other) => other.endLine < line || endLine < other.line);
    if (isNew && kept.length < MAX_RANGES) kept.push({ line, endLine: Math.min(endLine, lineCount) });
  }
  return kept;
}

function describe(file: FileEntry, score: number, parts: ReturnType<typeof partsOf>, reading: Reading): RankedFile {
  const { passages, words, lineCount } = reading;
  const reasons = parts
    .filter(({ sign }) => sign !== 'symbolWords' || !parts.some((other) => other.sign === 'defines'))
    .toSorted((one, other) => other.score - one.score)
    .map(
      ({ reason }) =>
        reason ||
        `has the ${words.length > 1 ? `words ${listed(words)}` : words[0] ? `word ${listed(words)}` : "request's words"}`,
    );
  const reason = [...new Set(reasons)].slice(0, MAX_REASONS).join('; ');
  const goodPassages = passages.filter(({ score }) => score >= (passages[0]?.score ?? 0) / 2);
  // A whole class says less about where to look than a passage in it does.
  const ranges = [
    ...parts.flatMap(({ ranges = [] }) => ranges.filter(({ line, endLine }) => endLine - line < 100).slice(0, 1)),
    ...goodPassages,
  ];
  return {
    path: file.path,
    score: Number(score.toPrecision(3)),
    reason: clipEnd(reason.charAt(0).toUpperCase() + reason.slice(1), MAX_REASON_LENGTH),
    ranges: separateRanges(ranges, lineCount),
  };
}

export interface RankingRequest {
  text: string;
  limit: number;
  similar: SimilarChunk[];
  weights: Weights;
}

/** Narrows the project down in steps, each of which looks closer at fewer files. */
export async function rank(
  view: View,
  { text, limit, similar, weights }: RankingRequest,
  patience: Patience,
): Promise<RankedFile[]> {
  const request = readRequest(text);
  const ifWanted = async (weight: keyof Weights, find: () => Promise<Findings>): Promise<Findings | null> =>
    weights[weight] > 0 ? patience.wait(find) : null;
  const [{ scores, terms }, modules, defines, recent, changed] = await Promise.all([
    scoreWords(view, request.terms, patience),
    Modules.of(view, patience),
    ifWanted('symbols', () => findDefiningFiles(view, request)),
    ifWanted('recency', () => findRecent(view)),
    ifWanted('changes', () => findChanged(view)),
  ]);
  const matched = bestOf(scores, MATCHED_FILES);
  const evidence: Evidence = {
    words: scaled(new Map(matched.map((file) => [file, { strength: scores.get(file) ?? 0, reason: '' }]))),
    named: findNamedFiles(modules, request.mentions),
    pathWords: matchPathWords(view.files.length <= MATCHED_FILES ? [...view.files] : matched, request.terms),
    meaning: findClose(view, similar),
    defines,
  };
  // That a file was changed does not alone make it relevant.
  const candidates = new Set(Object.values(evidence).flatMap((findings) => [...(findings?.keys() ?? [])]));
  Object.assign(evidence, { recent, changed });
  const shareOf = sharesFor(request.title);
  function scoresOf(files: Iterable<FileEntry>): Map<FileEntry, number> {
    const scoreOf = (file: FileEntry): number =>
      partsOf(file, evidence, weights).reduce(
        (sum, { sign, score }) =>
          sum + score * (sign === 'named' ? NAMED_SHARE || shareOf(file.path) : shareOf(file.path)),
        0,
      );
    return new Map([...files].map((file) => [file, scoreOf(file)]));
  }
  await patience.giveWay();

  const termsByKey = new Map(terms.map((term) => [term.key, term]));
  const readings = new Map<FileEntry, Reading>();
  async function read(file: FileEntry): Promise<Reading> {
    await patience.giveWay();
    const reading = readings.get(file) ?? readPassages(view.read(file) ?? Buffer.alloc(0), termsByKey, request.pairs);
    readings.set(file, reading);
    return reading;
  }
  const leading = bestOf(scoresOf(candidates), READ_FILES);
  const passages: Findings = new Map();
  const outlines = new Map<FileEntry, Omit<Outline, 'truncated'>>();
  for (const file of leading) {
    const [best] = (await read(file)).passages;
    if (best) passages.set(file, { strength: best.score, reason: '', ranges: [best] });
    const outline = weights.symbols + weights.imports > 0 && (await patience.wait(() => outlineOf(view, file)));
    if (outline) outlines.set(file, outline);
  }
  evidence.passage = scaled(passages);
  evidence.symbolWords = matchSymbolWords(outlines, terms);
  evidence.imported = findImported(
    modules,
    [...outlines].slice(0, IMPORTING_FILES).map(([file, { imports }]) => [file, imports]),
  );
  for (const file of evidence.imported.keys()) candidates.add(file);

  const final = scoresOf(candidates);
  const ranked: RankedFile[] = [];
  for (const file of bestOf(final, limit))
    ranked.push(describe(file, final.get(file) ?? 0, partsOf(file, evidence, weights), await read(file)));
  return ranked;
}
const NAMED_SHARE = 0;

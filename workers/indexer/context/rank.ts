import type { Weights } from '@shared/domain/ranking';
import type { Outline, RankedFile } from '@shared/domain/search';
import type { SimilarChunk } from '@shared/workers/indexer';
import { outlineOf } from '../symbols';
import type { View } from '../view';
import { findChanged, findRecent } from './activity';
import { scoreWords } from './bm25';
import { findDefiningFiles, matchSymbolWords } from './definitions';
import { type Findings, scaled } from './evidence';
import { explain } from './explain';
import { findImported } from './imports';
import { Modules } from './modules';
import { type Reading, readPassages } from './passages';
import { findNamedFiles, matchPathWords } from './paths';
import type { Patience } from './patience';
import { readRequest } from './request';
import { shareOf } from './roles';
import { type Evidence, partsOf } from './signs';
import { findClose } from './similar';

/** The files that go on from BM25, and the best of all, which are then read. */
const MATCHED_FILES = 1000;
const READ_FILES = 30;
/** Below what a reply through the broker holds. */
const MAX_REPLY_BYTES = 60 * 1024;

export interface RankingRequest {
  text: string;
  limit: number;
  similar: SimilarChunk[];
  weights: Weights;
}

function bestOf(scores: Map<string, number>, count: number): string[] {
  // Numbers alone sort many times faster.
  const least = Float64Array.from(scores.values()).sort().at(-count) ?? 0;
  const best: [string, number][] = [];
  scores.forEach((score, file) => score >= least && score > 0 && best.push([file, score]));
  best.sort(([one, oneScore], [other, otherScore]) => otherScore - oneScore || (one < other ? -1 : 1));
  return best.slice(0, count).map(([file]) => file);
}

export async function rank(view: View, request: RankingRequest, patience: Patience): Promise<RankedFile[]> {
  return (await rankWithEvidence(view, request, patience)).ranked;
}

/** Narrows the project down in steps, each of which looks closer at fewer files. */
export async function rankWithEvidence(
  view: View,
  { text, limit, similar, weights }: RankingRequest,
  patience: Patience,
): Promise<{ ranked: RankedFile[]; evidence: Evidence }> {
  const request = readRequest(text);
  const ifWanted = async (weight: keyof Weights, find: () => Promise<Findings>): Promise<Findings | null> =>
    weights[weight] > 0 ? patience.wait(find) : null;
  const [recent, changed, defines, { scores, terms }, modules] = await Promise.all([
    ifWanted('recency', () => findRecent(view)),
    ifWanted('changes', () => findChanged(view)),
    ifWanted('symbols', () => findDefiningFiles(view, request, patience)),
    scoreWords(view, request.terms, patience),
    Modules.of(view, patience),
  ]);
  const matched = bestOf(scores, MATCHED_FILES);
  await patience.giveWay();
  const paths = view.files.length <= MATCHED_FILES ? view.files.map(({ path }) => path) : matched;
  const evidence: Evidence = {
    words: scaled(new Map(matched.map((file) => [file, { strength: scores.get(file) ?? 0 }]))),
    named: findNamedFiles(modules, request),
    pathWords: matchPathWords(paths, request.terms),
    meaning: findClose(view, similar),
    defines,
  };
  // That a file was changed does not alone make it relevant.
  const candidates = new Set(Object.values(evidence).flatMap((findings) => [...(findings?.keys() ?? [])]));
  Object.assign(evidence, { recent, changed });
  const scoreOf = (file: string): number =>
    shareOf(file, request.title) * partsOf(file, evidence, weights).reduce((sum, { score }) => sum + score, 0);
  const scoreAll = (): Map<string, number> => new Map([...candidates].map((file) => [file, scoreOf(file)]));

  const readings = new Map<string, Reading>();
  async function read(path: string): Promise<Reading> {
    await patience.giveWay();
    const file = view.get(path);
    const reading =
      readings.get(path) ?? readPassages((file && view.read(file)) ?? Buffer.alloc(0), terms, request.pairs);
    readings.set(path, reading);
    return reading;
  }
  const passages: Findings = new Map();
  const outlines = new Map<string, Omit<Outline, 'truncated'>>();
  for (const path of bestOf(scoreAll(), READ_FILES)) {
    const [best] = (await read(path)).passages;
    if (best) passages.set(path, { strength: best.score, ranges: [best] });
    const file = weights.symbols + weights.imports > 0 ? view.get(path) : undefined;
    const outline = file && (await patience.wait(() => outlineOf(view, file)));
    if (outline) outlines.set(path, outline);
  }
  evidence.passage = scaled(passages);
  evidence.symbolWords = await matchSymbolWords(outlines, terms, patience);
  evidence.imported = findImported(modules, outlines);
  for (const file of evidence.imported.keys()) candidates.add(file);

  const ranked: RankedFile[] = [];
  let bytes = 0;
  for (const path of bestOf(scoreAll(), limit)) {
    const explanation = explain(partsOf(path, evidence, weights), await read(path), ranked.length >= READ_FILES);
    const result = { path, score: Number(scoreOf(path).toPrecision(3)), ...explanation };
    if ((bytes += Buffer.byteLength(JSON.stringify(result)) + 1) > MAX_REPLY_BYTES) break;
    ranked.push(result);
  }
  return { ranked, evidence };
}

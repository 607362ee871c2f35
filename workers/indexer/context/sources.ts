// What a task is given to read before it has asked for anything.
import path from 'node:path';
import type { RankedFile } from '@shared/domain/search';
import type { SourcePick, Uses } from '@shared/workers/indexer-context';
import { countLanguages } from '../detection/languages';
import { cancelSearch, startSearch } from '../text/pager';
import type { View } from '../view';
import type { Patience } from './patience';
import { shareOf, testPaths } from './roles';
import type { Evidence } from './signs';

/** A model reads more when it needs to, and pays for all of this in every round. */
const MAX_REFERENCES = 8;
const MAX_OF_SOURCE = { change: 2, definition: 3, test: 2, hit: 3 };
const MAX_ENTRY_POINTS = 6;
const MAX_USED_NAMES = 3;
const MAX_USES = 12;
/** A longer line is generated, and cutting it could cut a secret that a mask would then not know. */
const MAX_USE_LENGTH = 200;
/** A file that scores less than this share of the best is listed, and not quoted. */
const QUOTED_SCORE_SHARE = 0.4;

/** Text for agents reaches a model by its own way, or when the model asks for it. */
const forAgents = /(^|\/)(\.(agents|claude|cursor|forgepilot)\/|(agents(\.override)?|claude|skill)\.md$)/i;
const entryPoint =
  /(^|\/)((main|index|app|cli|server|__main__|manage|Program|Main)\.\w+|src\/lib\.rs|\w+Application\.(java|kt))$/;
const MAX_ENTRY_POINT_DEPTH = 8;

function sourceOf(file: string, { changed, defines, symbolWords }: Evidence): keyof typeof MAX_OF_SOURCE {
  if (changed?.has(file)) return 'change';
  if (testPaths.test(file)) return 'test';
  return defines?.has(file) || symbolWords?.has(file) ? 'definition' : 'hit';
}

export function pickSources(view: View, ranked: RankedFile[], evidence: Evidence): SourcePick[] {
  const isQuotable = (file: string): boolean => view.get(file)?.omitted === null && !forAgents.test(file);
  const references = [...(evidence.named ?? [])]
    .filter(([file, { isReference }]) => isReference && isQuotable(file))
    .slice(0, MAX_REFERENCES)
    .map(([file, { ranges = [] }]): SourcePick => {
      const score = ranked.find((one) => one.path === file)?.score;
      return { path: file, source: 'reference', reason: 'The request names it', ranges, score };
    });
  const least = (ranked[0]?.score ?? 0) * QUOTED_SCORE_SHARE;
  const others = ranked.filter(
    ({ path: file, ranges }) => ranges.length > 0 && isQuotable(file) && !references.some((one) => one.path === file),
  );
  const found = [...Map.groupBy(others, (file) => sourceOf(file.path, evidence))].flatMap(([source, files]) =>
    files
      .filter(({ score }) => source !== 'hit' || score >= least)
      .slice(0, MAX_OF_SOURCE[source])
      .map((file) => ({ ...file, source })),
  );
  return [...references, ...found];
}

/** Those above the files that matter come first, and then the shallowest. */
export function findEntryPoints(view: View, relevant: string[]): string[] {
  const candidates = view.files.flatMap(({ path: file }) => {
    if (!entryPoint.test(file) || shareOf(file, '') < 1 || countLanguages([file]).length === 0) return [];
    const folder = path.posix.dirname(file);
    const isAbove = folder === '.' || relevant.some((other) => other.startsWith(`${folder}/`));
    return { file, distance: file.split('/').length + (isAbove ? 0 : MAX_ENTRY_POINT_DEPTH) };
  });
  candidates.sort((one, other) => one.distance - other.distance);
  return candidates.slice(0, MAX_ENTRY_POINTS).map(({ file }) => file);
}

async function usesOf(view: View, name: string, definedIn: string): Promise<Uses> {
  const { matches, next } = await startSearch(view, { query: name, wholeWord: true }, 4 * MAX_USES);
  if (next) cancelSearch(next);
  const lines = matches
    .filter(({ path: file }) => file !== definedIn && shareOf(file, '') === 1)
    .filter(({ text, textColumn }) => textColumn === undefined && text.length <= MAX_USE_LENGTH)
    .map(({ path: file, line, text }) => ({ path: file, line, text: text.trim() }));
  return { name, lines: lines.slice(0, MAX_USES) };
}

export async function findUses(
  view: View,
  ranked: RankedFile[],
  { defines }: Evidence,
  patience: Patience,
): Promise<Uses[]> {
  const defined = ranked.flatMap(
    ({ path: file }) => defines?.get(file)?.names?.map((name) => [name, file] as const) ?? [],
  );
  const uses: Uses[] = [];
  for (const [name, file] of [...new Map(defined.toReversed())].toReversed().slice(0, MAX_USED_NAMES)) {
    const found = await patience.wait(() => usesOf(view, name, file));
    if (found?.lines.length) uses.push(found);
  }
  return uses;
}

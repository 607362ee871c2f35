import type { CodeSymbol, Definition } from '@shared/domain/search';
import { findDefinitions } from '../symbols';
import type { View } from '../view';
import { type Findings, keepStronger, listed, scaled } from './evidence';
import type { Patience } from './patience';
import { keysOf, type Request, type Term, TITLE_WEIGHT } from './request';
import { shareOf } from './roles';

/** A name with this many definitions points nowhere. */
const MAX_DEFINITIONS = 30;
/** Until a large project's symbols are stored, each name has files parsed. The later names are then passed over. */
const LOOK_UP_MS = 3000;
const LARGE_PROJECT_FILES = 1000;
/** Only a generated file has more. */
const MAX_SYMBOLS = 2000;

/** Every file of a package declares it, so a module counts by its path alone. */
function isCode({ kind }: CodeSymbol): boolean {
  return kind !== 'heading' && kind !== 'key' && kind !== 'module';
}

function preferring(definitions: Definition[], isBetter: (definition: Definition) => boolean): Definition[] {
  return definitions.some(isBetter) ? definitions.filter(isBetter) : definitions;
}

/** The files that define what the request names. They share each name's weight. */
export async function findDefiningFiles(view: View, { names, title }: Request, patience: Patience): Promise<Findings> {
  const meant: (Definition & { strength: number })[] = [];
  const deadline = view.files.length > LARGE_PROJECT_FILES ? performance.now() + LOOK_UP_MS : Infinity;
  for (const [name, weight] of names) {
    if (patience.isOver || performance.now() > deadline) break;
    const all = (await findDefinitions(view, name, MAX_DEFINITIONS)).filter(isCode);
    // Tests define stand-ins under the same names.
    const found = preferring(all, ({ path }) => shareOf(path, title) === 1);
    await patience.giveWay();
    if (found.length === MAX_DEFINITIONS) continue;
    // `Cart.add` means the method of that class, and no other `add`.
    const belonging = preferring(found, ({ parent }) => parent !== null && names.has(parent));
    const inEachFile = new Map(belonging.toReversed().map((definition) => [definition.path, definition]));
    for (const definition of inEachFile.values()) meant.push({ ...definition, strength: weight / inEachFile.size });
  }
  meant.sort((one, other) => other.strength - one.strength);
  const findings: Findings = new Map();
  for (const [file, definitions] of Map.groupBy(meant, ({ path }) => path)) {
    findings.set(file, {
      // Each further name adds less, or the largest file would always win.
      strength: definitions.reduce((sum, { strength }, place) => sum + strength / (place + 1), 0),
      reason: `defines ${listed(definitions.map(({ name }) => name))}`,
      ranges: definitions,
      names: definitions.map(({ name }) => name),
    });
  }
  return scaled(findings, TITLE_WEIGHT);
}

/** For a request in plain words: the symbol of each file whose name has the most of them, and the least else. */
export async function matchSymbolWords(
  outlines: Map<string, { symbols: CodeSymbol[] }>,
  terms: Map<number, Term>,
  patience: Patience,
): Promise<Findings> {
  const findings: Findings = new Map();
  for (const [file, { symbols }] of outlines) {
    for (const symbol of symbols.filter(isCode).slice(0, MAX_SYMBOLS)) {
      const keys = [...new Set(keysOf(symbol.name))];
      const shared = keys.flatMap((key) => terms.get(key) ?? []);
      if (shared.length === 0) continue;
      const strength = (shared.reduce((sum, { weight }) => sum + weight, 0) * shared.length) / keys.length;
      keepStronger(findings, file, { strength, reason: `defines ${listed([symbol.name])}`, ranges: [symbol] });
    }
    await patience.giveWay();
  }
  return scaled(findings);
}

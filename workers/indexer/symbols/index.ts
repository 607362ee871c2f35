import type { CodeSymbol, Definition, Outline } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';
import { languageOf } from './languages';
import { type Found, Lookup } from './lookup';
import { parseOnDemand } from './on-demand';
import { Fit } from './order';
import { unpack } from './packing';
import type { ParsedSymbol } from './parsed';

/** Together they stay below what a reply through the broker holds. */
const MAX_SYMBOLS_BYTES = 44 * 1024;
const MAX_IMPORTS_BYTES = 16 * 1024;

function shown({ isPrototype, ...symbol }: ParsedSymbol): CodeSymbol {
  return symbol;
}

function definitionOf({ symbol, path }: Found): Definition {
  return { ...shown(symbol), path };
}

function firstWithin<Item>(items: Item[], maxBytes: number): Item[] {
  let bytes = 0;
  const end = items.findIndex((item) => (bytes += Buffer.byteLength(JSON.stringify(item)) + 1) > maxBytes);
  return end === -1 ? items : items.slice(0, end);
}

/** Best first: the exact name, then another case, then names that begin with or hold the query. */
export async function findSymbols(view: View, query: string, limit: number): Promise<Definition[]> {
  const name = query.trim();
  if (name === '') return [];
  const [, parent, member] = /^(?:[\w$]+(?:\.|::))*([\w$]+)(?:\.|::|#)([\w$~]+)$/.exec(name) ?? [];
  let found = member ? await new Lookup(view, member, limit, Fit.start, parent).run() : [];
  if (found.length === 0) found = await new Lookup(view, name, limit, Fit.inside).run();
  return firstWithin(found.map(definitionOf), MAX_SYMBOLS_BYTES + MAX_IMPORTS_BYTES);
}

/** The files that define exactly this name. Quick enough to ask for each name in a request. */
export async function findDefinitions(view: View, name: string, limit: number): Promise<Definition[]> {
  return name === '' ? [] : (await new Lookup(view, name, limit, Fit.exact).run()).map(definitionOf);
}

/** From the store, or parsed now and cached. Empty for a file of no known language. */
export async function outlineOf(view: View, file: FileEntry): Promise<Omit<Outline, 'truncated'>> {
  if (file.omitted !== null || !languageOf(file.path)) return { symbols: [], imports: [] };
  const { symbols, imports } = unpack((await view.symbols.outline(file)) ?? (await parseOnDemand(view, file)));
  return { symbols: symbols.map(shown), imports };
}

/** One page of an outline. */
export async function outlinePage(view: View, file: FileEntry, offset: number): Promise<Outline> {
  const { symbols, imports } = await outlineOf(view, file);
  const page = firstWithin(symbols.slice(offset), MAX_SYMBOLS_BYTES);
  return {
    symbols: page,
    imports: firstWithin(imports, MAX_IMPORTS_BYTES),
    truncated: offset + page.length < symbols.length,
  };
}

import type { CodeSymbol } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';
import { findSymbols, outlineOf } from '.';
import { languageOf } from './languages';

/** Either costs a model at most about 3,000 tokens. */
const MAX_DEFINITIONS = 40;
const MAX_OUTLINE_SYMBOLS = 250;
const MAX_IMPORTS = 40;

/** The outer levels that fit tell more of a long file than its beginning does. */
function outermost(symbols: CodeSymbol[]): CodeSymbol[] {
  const byDepth = symbols.toSorted((one, other) => one.depth - other.depth);
  const kept = new Set(byDepth.slice(0, MAX_OUTLINE_SYMBOLS));
  return symbols.filter((symbol) => kept.has(symbol));
}

async function describeOutline(view: View, file: FileEntry): Promise<string> {
  const { symbols, imports } = await outlineOf(view, file);
  const listed = outermost(symbols);
  const lines = listed.map(({ name, kind, line, endLine, parent, depth, exported }) => {
    const notes = (parent && depth === 0 ? ` in ${parent}` : '') + (exported ? ' (exported)' : '');
    return `${'  '.repeat(depth)}${line === endLine ? line : `${line}-${endLine}`} ${kind} ${name}${notes}`;
  });
  lines.unshift(symbols.length > 0 ? `${file.path}, by line:` : `No symbols are known in ${file.path}. Use read_file.`);
  if (listed.length < symbols.length)
    lines.push(`[${listed.length} of ${symbols.length} symbols, outermost first. Search for a name to find the rest.]`);
  if (imports.length > 0)
    lines.push(`Imports: ${imports.slice(0, MAX_IMPORTS).join(', ')}${imports.length > MAX_IMPORTS ? ', …' : ''}`);
  return lines.join('\n');
}

/** The result of `search_symbols`, for a model. */
export async function describeSymbols(view: View, query: string): Promise<string> {
  const path = query.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  if (view.get(path)) return describeOutline(view, view.require(path));

  const found = await findSymbols(view, query, MAX_DEFINITIONS + 1);
  const lines = found
    .slice(0, MAX_DEFINITIONS)
    .map(({ path, line, kind, name, parent }) => `${path}:${line}: ${kind} ${name}${parent ? ` in ${parent}` : ''}`);
  if (found.length > MAX_DEFINITIONS)
    lines.push(`[The best ${MAX_DEFINITIONS}. Give more of the name, or Parent.name.]`);
  if (lines.length > 0) return lines.join('\n');
  return languageOf(path)
    ? "No such file or symbol. Give a file's path from the project's folder; list_directory shows what is there."
    : 'No definitions. Try a shorter part of the name, or search_text: fields, variables and some languages have no symbols.';
}

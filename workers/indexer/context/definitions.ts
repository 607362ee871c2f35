import type { CodeSymbol } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';
import { findDefinitions } from '../symbols';
import type { View } from '../view';
import { type Findings, listed, type Range, scaled } from './evidence';
import type { Request, Term } from './request';
import { keysOf } from './request';

/** A name with more definitions than this points nowhere. */
const MAX_DEFINITIONS = 30;
/** The weight of a name that only one file defines, and that is in the title. */
const FULL_STRENGTH = 3;

export function isCode({ kind }: CodeSymbol): boolean {
  return kind !== 'heading' && kind !== 'key';
}

/** The files that define what the request names. They share each name's weight. */
export async function findDefiningFiles(view: View, { names }: Request): Promise<Findings> {
  const defined = new Map<FileEntry, { name: string; strength: number; range: Range }[]>();
  for (const [name, weight] of names) {
    const found = await findDefinitions(view, name, MAX_DEFINITIONS + 1);
    if (found.length > MAX_DEFINITIONS) continue;
    // `Cart.add` means the method of that class more than any other `add`.
    const belonging = found.filter(({ parent }) => parent !== null && names.has(parent));
    const byPath = new Map((belonging.length > 0 ? belonging : found).filter(isCode).map((one) => [one.path, one]));
    for (const { path, line, endLine } of byPath.values()) {
      const file = view.get(path);
      const definition = { name, strength: weight / byPath.size ** SHARE_POWER, range: { line, endLine } };
      if (file) defined.set(file, [...(defined.get(file) ?? []), definition]);
    }
  }
  const findings: Findings = new Map();
  for (const [file, definitions] of defined) {
    definitions.sort((one, other) => other.strength - one.strength);
    findings.set(file, {
      // Each further name adds less, or the largest file would always win.
      strength: definitions.reduce((sum, { strength }, place) => sum + strength / (place + 1), 0),
      reason: `defines ${listed(definitions.map(({ name }) => name))}`,
      ranges: definitions.map(({ range }) => range),
    });
  }
  return scaled(findings, FULL_STRENGTH);
}
const SHARE_POWER = 1;

/** For a request in plain words: the symbol of each file whose name has the most of them. */
export function matchSymbolWords(outlines: Map<FileEntry, { symbols: CodeSymbol[] }>, terms: Term[]): Findings {
  const weights = new Map(terms.map(({ key, weight }) => [key, weight]));
  const findings: Findings = new Map();
  for (const [file, { symbols }] of outlines) {
    for (const { name, line, endLine } of symbols.filter(isCode)) {
      const keys = [...new Set(keysOf(name))];
      const shared = keys.filter((key) => weights.has(key));
      const strength = (shared.reduce((sum, key) => sum + (weights.get(key) ?? 0), 0) * shared.length) / keys.length;
      if (strength > (findings.get(file)?.strength ?? 0))
        findings.set(file, { strength, reason: `defines ${listed([name])}`, ranges: [{ line, endLine }] });
    }
  }
  return scaled(findings);
}

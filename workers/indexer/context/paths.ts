import path from 'node:path';
import type { FileEntry } from '../catalog/entry';
import { type Findings, keepStronger, listed, rarity, scaled } from './evidence';
import type { Modules } from './modules';
import { keysOf, type Mention, type Term } from './request';

/** A name that fits more files than this names none. */
const MAX_MEANT_FILES = 10;
/** A module is often named only to import it in an example. */
const MODULE_STRENGTH = 0.5;
const FOLDER_STRENGTH = 0.5;
const LINES_AROUND_FRAME = 5;

/** The files that the request names, by a path, a stack frame or a module. Each further one says less. */
export function findNamedFiles(modules: Modules, mentions: Mention[]): Findings {
  const findings: Findings = new Map();
  let place = 0;
  for (const { text, line } of mentions) {
    const atPath = modules.atPath(text);
    const files = atPath.length > 0 ? atPath : modules.named(text);
    if (files.length > MAX_MEANT_FILES) continue;
    if (atPath.some((file) => !findings.has(file))) place++;
    const strength = (atPath.length > 0 ? place ** -0.5 : MODULE_STRENGTH) / files.length;
    const named = atPath.length > 0 ? 'is named in the request' : `is the module of ${listed([text])}`;
    const reason = line ? `${named} at line ${line}` : named;
    const ranges = line ? [{ line: Math.max(1, line - LINES_AROUND_FRAME), endLine: line + LINES_AROUND_FRAME }] : [];
    for (const file of files) keepStronger(findings, file, { strength, reason, ranges });
  }
  return findings;
}

/** The files whose own name, or a folder's, has the request's words. A word that many of these paths have says little. */
export function matchPathWords(files: FileEntry[], terms: Term[]): Findings {
  const having = new Map(terms.map(({ key }) => [key, new Map<FileEntry, number>()]));
  for (const file of files) {
    const { dir, name } = path.posix.parse(file.path);
    for (const key of keysOf(dir)) having.get(key)?.set(file, FOLDER_STRENGTH);
    const keys = keysOf(name);
    for (const key of keys) having.get(key)?.set(file, 1 / Math.sqrt(keys.length));
  }
  const findings: Findings = new Map();
  const words = new Map<FileEntry, string[]>();
  for (const { key, word, weight } of terms) {
    const strengths = having.get(key) ?? new Map<FileEntry, number>();
    for (const [file, share] of strengths) {
      const strength = (findings.get(file)?.strength ?? 0) + share * weight * rarity(strengths.size, files.length);
      words.set(file, [...(words.get(file) ?? []), word]);
      findings.set(file, { strength, reason: `has ${listed(words.get(file) ?? [])} in its path` });
    }
  }
  return scaled(findings);
}

import path from 'node:path';
import { type Findings, keepStronger, listed, rarity, scaled } from './evidence';
import type { Modules } from './modules';
import { keysOf, type Mention, type Request, type Term } from './request';

/** A name that fits more files than this names none. */
const MAX_MEANT_FILES = 10;
/** A module is often named only to import it in an example. */
const MODULE_STRENGTH = 0.25;
/** Below the title, a name without a folder is often that of the reporter's own file. */
const BARE_NAME_STRENGTH = 0.5;
const FOLDER_STRENGTH = 0.5;
const LINES_AROUND_FRAME = 5;

/** The files that the request names, by a path, a stack frame or a module. The more it names, the less each says. */
export function findNamedFiles(modules: Modules, { mentions, title }: Request): Findings {
  const findings: Findings = new Map();
  const named: (Mention & { files: string[]; place: number })[] = [];
  const places = new Map<string, number>();
  for (const { text, line } of mentions) {
    const atPath = modules.atPath(text);
    const files = atPath.length > 0 ? atPath : modules.named(text);
    if (files.length > MAX_MEANT_FILES) continue;
    if (atPath.length > 0) {
      const place = places.get(files.join()) ?? places.size + 1;
      places.set(files.join(), place);
      named.push({ text, line, files, place });
    } else {
      const finding = { strength: MODULE_STRENGTH / files.length, reason: `is the module of ${listed([text])}` };
      for (const file of files) keepStronger(findings, file, finding);
    }
  }
  for (const { text, line, files, place } of named) {
    const isSure = line !== null || /[/\\]/.test(text) || title.includes(text);
    const strength = (isSure ? 1 : BARE_NAME_STRENGTH) / Math.sqrt(place * places.size) / files.length;
    const reason = `is named in the request${line ? ` at line ${line}` : ''}`;
    const ranges = line ? [{ line: Math.max(1, line - LINES_AROUND_FRAME), endLine: line + LINES_AROUND_FRAME }] : [];
    const isReference = files.length === 1;
    for (const file of files) keepStronger(findings, file, { strength, reason, ranges, isReference });
  }
  return findings;
}

/** The files whose own name, or a folder's, has the request's words. A word that many of these paths have says little. */
export function matchPathWords(files: string[], terms: Term[]): Findings {
  const having = new Map(terms.map(({ key }) => [key, new Map<string, number>()]));
  for (const file of files) {
    const { dir, name } = path.posix.parse(file);
    for (const key of keysOf(dir)) having.get(key)?.set(file, FOLDER_STRENGTH);
    const keys = keysOf(name);
    for (const key of keys) having.get(key)?.set(file, 1 / Math.sqrt(keys.length));
  }
  const matches = terms.flatMap(({ key, word, weight }) => {
    const shares = [...(having.get(key) ?? [])];
    return shares.map(([file, share]) => ({
      file,
      word,
      strength: share * weight * rarity(shares.length, files.length),
    }));
  });
  matches.sort((one, other) => other.strength - one.strength);
  const findings: Findings = new Map();
  for (const [file, own] of Map.groupBy(matches, ({ file }) => file)) {
    const strength = own.reduce((sum, match) => sum + match.strength, 0);
    const telling = own.filter((match) => match.strength >= (own[0]?.strength ?? 0) / 3);
    findings.set(file, { strength, reason: `has ${listed(telling.map(({ word }) => word))} in its path` });
  }
  return scaled(findings);
}

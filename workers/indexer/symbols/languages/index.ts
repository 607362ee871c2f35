import type { Parsed, ParsedSymbol } from '../parsed';
import { type Grammar, walkTree } from '../walk';
import { parseC } from './c';
import { jsonKeys, markdownHeadings, tomlKeys, yamlKeys } from './documents';
import { go } from './go';
import { javascript, scriptsOf, tsx, typescript } from './javascript';
import { csharp, java, kotlin } from './managed';
import { python } from './python';
import { rust } from './rust';

export interface Language {
  /** Part of the key under which a file's symbols are stored. */
  name: string;
  parse(text: string, timeLimitMs: number): Promise<Parsed>;
}

/** A script whose lines are longer on average is minified, and its names mean nothing. */
const MAX_MEAN_LINE_CHARACTERS = 2000;

function byGrammar(grammar: Grammar): Language['parse'] {
  return (text, timeLimitMs) => {
    const isMinified = text.length > MAX_MEAN_LINE_CHARACTERS * text.split('\n').length;
    return isMinified ? Promise.resolve({ symbols: [], imports: [] }) : walkTree(grammar, text, timeLimitMs);
  };
}

function byScan(scan: (text: string) => ParsedSymbol[]): Language['parse'] {
  return (text) => Promise.resolve({ symbols: scan(text), imports: [] });
}

const parsersByEndings: Record<string, Language['parse']> = {
  'ts mts cts': byGrammar(typescript),
  tsx: byGrammar(tsx),
  'js jsx mjs cjs': byGrammar(javascript),
  vue: (text, timeLimitMs) => walkTree(...scriptsOf(text), timeLimitMs),
  rs: byGrammar(rust),
  go: byGrammar(go),
  'py pyi': byGrammar(python),
  java: byGrammar(java),
  'kt kts': byGrammar(kotlin),
  cs: byGrammar(csharp),
  'c cc cpp cxx': (text, timeLimitMs) => parseC(text, timeLimitMs, false),
  'h hh hpp hxx': (text, timeLimitMs) => parseC(text, timeLimitMs, true),
  'md markdown mdx': byScan(markdownHeadings),
  'json jsonc': byScan(jsonKeys),
  'yaml yml': byScan(yamlKeys),
  toml: byScan(tomlKeys),
};

const languages = new Map<string, Language>(
  Object.entries(parsersByEndings).flatMap(([list, parse]) => {
    const endings = list.split(' ');
    return endings.map((ending) => [`.${ending}`, { name: endings[0] as string, parse }] as const);
  }),
);

export function languageOf(path: string): Language | undefined {
  return languages.get(path.slice(path.lastIndexOf('.')).toLowerCase());
}

import type { Finish, ParsedSymbol } from '../parsed';
import { type Grammar, walkTree } from '../walk';
import { startC } from './c';
import { jsonKeys, markdownHeadings, tomlKeys, yamlKeys } from './documents';
import { go } from './go';
import { javascript, scriptsOf, tsx, typescript } from './javascript';
import { csharp, java, kotlin } from './managed';
import { python } from './python';
import { rust } from './rust';

export interface Language {
  /** Part of the key under which a file's symbols are stored. */
  name: string;
  /** Runs the patterns that come before the parser, or in its place. */
  start(text: string): Finish;
}

/** A script whose lines are longer on average is minified, and its names mean nothing. */
const MAX_MEAN_LINE_CHARACTERS = 2000;

function byGrammar(grammar: Grammar): Language['start'] {
  return (text) => (timeLimitMs) => {
    const isMinified = text.length > MAX_MEAN_LINE_CHARACTERS * text.split('\n').length;
    return isMinified ? Promise.resolve({ symbols: [], imports: [] }) : walkTree(grammar, text, timeLimitMs);
  };
}

function byScan(scan: (text: string) => ParsedSymbol[]): Language['start'] {
  return (text) => {
    const symbols = scan(text);
    return () => Promise.resolve({ symbols, imports: [] });
  };
}

function startVue(text: string): Finish {
  const scripts = scriptsOf(text);
  return (timeLimitMs) => walkTree(...scripts, timeLimitMs);
}

const parsersByEndings: Record<string, Language['start']> = {
  'ts mts cts': byGrammar(typescript),
  tsx: byGrammar(tsx),
  'js jsx mjs cjs': byGrammar(javascript),
  vue: startVue,
  rs: byGrammar(rust),
  go: byGrammar(go),
  'py pyi': byGrammar(python),
  java: byGrammar(java),
  'kt kts': byGrammar(kotlin),
  cs: byGrammar(csharp),
  'c cc cpp cxx': (text) => startC(text, false),
  'h hh hpp hxx': (text) => startC(text, true),
  'md markdown mdx': byScan(markdownHeadings),
  'json jsonc': byScan(jsonKeys),
  'yaml yml': byScan(yamlKeys),
  toml: byScan(tomlKeys),
};

const languages = new Map<string, Language>(
  Object.entries(parsersByEndings).flatMap(([list, start]) => {
    const endings = list.split(' ');
    return endings.map((ending) => [`.${ending}`, { name: endings[0] as string, start }] as const);
  }),
);

export function languageOf(path: string): Language | undefined {
  return languages.get(path.slice(path.lastIndexOf('.')).toLowerCase());
}

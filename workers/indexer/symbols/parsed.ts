import type { CodeSymbol } from '@shared/domain/search';

export interface ParsedSymbol extends CodeSymbol {
  /** It only announces what is defined elsewhere. */
  isPrototype: boolean;
}

export interface Parsed {
  symbols: ParsedSymbol[];
  imports: string[];
}

/** What is left of a parse once its patterns have run. It keeps to the limit by itself. */
export type Finish = (timeLimitMs: number) => Promise<Parsed>;

export const kinds: readonly CodeSymbol['kind'][] = [
  'class',
  'interface',
  'type',
  'function',
  'method',
  'constant',
  'module',
  'test',
  'route',
  'heading',
  'key',
];

/** A symbol of one line, inside the last of `around`. */
export function symbolAt(
  name: string,
  kind: CodeSymbol['kind'],
  line: number,
  around: readonly ParsedSymbol[] = [],
): ParsedSymbol {
  const parent = around.at(-1)?.name ?? null;
  return { name, kind, line, endLine: line, parent, depth: around.length, exported: false, isPrototype: false };
}

/** Gives the line of each offset. The offsets must not go down. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, end] = [1, text.indexOf('\n')];
  return (offset) => {
    for (; end !== -1 && end < offset; line++) end = text.indexOf('\n', end + 1);
    return line;
  };
}

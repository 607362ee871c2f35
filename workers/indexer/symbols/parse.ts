import { withinTime } from '@shared/node/time-limit';
import { languageOf } from './languages';
import type { Finish, Parsed } from './parsed';
import { ParseFailure } from './tree-sitter';

/** With these, the imports and any one symbol fit in a reply. */
const MAX_NAME_CHARACTERS = 200;
const MAX_IMPORTS = 500;
/** Even a pattern that takes square time gets through this much in a second or two. */
const SHORT_TEXT_BYTES = 16 * 1024;

function clipped(name: string): string {
  return name.length > MAX_NAME_CHARACTERS ? name.slice(0, MAX_NAME_CHARACTERS).toWellFormed() : name;
}

/** Throws a `ParseFailure`. One call must end before the next begins. */
export async function parse(path: string, text: Buffer | null, timeLimitMs: number): Promise<Parsed> {
  const language = languageOf(path);
  if (!language || !text) return { symbols: [], imports: [] };
  const start = (): Finish => language.start(text.toString());
  // Only the patterns are stopped from outside. The parser would be left half-way, with a promise that nobody holds.
  const finish =
    text.length < SHORT_TEXT_BYTES ? start() : withinTime(2 * timeLimitMs, start, () => new ParseFailure());
  const { symbols, imports } = await finish(timeLimitMs);
  for (const symbol of symbols) {
    symbol.name = clipped(symbol.name);
    symbol.parent &&= clipped(symbol.parent);
  }
  return { symbols, imports: [...new Set(imports)].slice(0, MAX_IMPORTS).map(clipped) };
}

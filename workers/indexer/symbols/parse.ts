import { languageOf } from './languages';
import type { Parsed } from './parsed';

/** With these, the imports and any one symbol fit in a reply. */
const MAX_NAME_CHARACTERS = 200;
const MAX_IMPORTS = 500;

function clipped(name: string): string {
  return name.length > MAX_NAME_CHARACTERS ? name.slice(0, MAX_NAME_CHARACTERS).toWellFormed() : name;
}

/** Throws a `ParseFailure`. One call must end before the next begins. */
export async function parse(path: string, text: Buffer | null, timeLimitMs: number): Promise<Parsed> {
  const language = languageOf(path);
  if (!language || !text) return { symbols: [], imports: [] };
  const { symbols, imports } = await language.parse(text.toString(), timeLimitMs);
  for (const symbol of symbols) {
    symbol.name = clipped(symbol.name);
    symbol.parent &&= clipped(symbol.parent);
  }
  return { symbols, imports: [...new Set(imports)].slice(0, MAX_IMPORTS).map(clipped) };
}

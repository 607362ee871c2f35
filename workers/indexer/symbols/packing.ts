import { deflateSync, inflateSync } from 'node:zlib';
import { IndexDamage } from '../store/database';
import { kinds, type Parsed, type ParsedSymbol } from './parsed';

/** Column by column, an outline compresses to a few bytes a symbol. */
type Columns = [names: string[], parents: (string | 0)[], marks: number[], steps: number[], spans: number[], string[]];

const [EXPORTED, PROTOTYPE, KIND, DEPTH] = [1, 2, 4, 64];
/** Twice as fast as the default, for a twentieth more bytes. */
const COMPRESSION_LEVEL = 4;

export function pack({ symbols, imports }: Parsed): Uint8Array {
  const columns: Columns = [
    symbols.map(({ name }) => name),
    symbols.map(({ parent }) => parent ?? 0),
    symbols.map(
      ({ exported, isPrototype, kind, depth }) =>
        (exported ? EXPORTED : 0) + (isPrototype ? PROTOTYPE : 0) + kinds.indexOf(kind) * KIND + depth * DEPTH,
    ),
    symbols.map(({ line }, place) => line - (symbols[place - 1]?.line ?? 0)),
    symbols.map(({ line, endLine }) => endLine - line),
    imports,
  ];
  // A copy, because zlib's result is a view of a far larger buffer.
  return new Uint8Array(deflateSync(JSON.stringify(columns), { level: COMPRESSION_LEVEL }));
}

function inflated(packed: Uint8Array): string {
  try {
    return inflateSync(packed).toString();
  } catch (cause) {
    throw new IndexDamage('An outline cannot be read.', { cause });
  }
}

export function asPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Finds a text in a name, and sooner in a whole outline. */
export class NameFilter {
  readonly inName: RegExp;
  readonly inOutline: RegExp;

  constructor(text: string) {
    this.inName = new RegExp(asPattern(text), 'i');
    this.inOutline = new RegExp(asPattern(JSON.stringify(text).slice(1, -1)), 'i');
  }
}

export function unpack(packed: Uint8Array, filter?: NameFilter): Parsed {
  const json = inflated(packed);
  if (filter?.inOutline.test(json) === false) return { symbols: [], imports: [] };
  const [names, parents, marks, steps, spans, imports] = JSON.parse(json) as Columns;
  const symbols: ParsedSymbol[] = [];
  let line = 0;
  names.forEach((name, place) => {
    line += steps[place] as number;
    if (filter?.inName.test(name) === false) return;
    const mark = marks[place] as number;
    symbols.push({
      name,
      kind: kinds[Math.floor((mark % DEPTH) / KIND)] as ParsedSymbol['kind'],
      line,
      endLine: line + (spans[place] as number),
      parent: parents[place] || null,
      depth: Math.floor(mark / DEPTH),
      exported: (mark & EXPORTED) !== 0,
      isPrototype: (mark & PROTOTYPE) !== 0,
    });
  });
  return { symbols, imports };
}

import Type, { type Static } from 'typebox';
import { nullable, oneOf } from './schema';

/** Far below what any system allows in one argument. */
export const MAX_QUERY_LENGTH = 2000;

const shortTexts = Type.Array(Type.String({ maxLength: MAX_QUERY_LENGTH }), { maxItems: 50 });

export const TextQuery = Type.Object({
  query: Type.String({ minLength: 1 }),
  /** In ripgrep's syntax. */
  regex: Type.Optional(Type.Boolean()),
  ignoreCase: Type.Optional(Type.Boolean()),
  wholeWord: Type.Optional(Type.Boolean()),
  /** As in an ignore file. A path must match one of them, and none that begins with `!`. */
  globs: Type.Optional(shortTexts),
  /** ripgrep's names for kinds of file, such as `ts` and `py`. */
  types: Type.Optional(shortTexts),
});
export type TextQuery = Static<typeof TextQuery>;

/** The first match on a line. Columns and lengths count UTF-16 units, as editors do. */
export const Match = Type.Object({
  path: Type.String(),
  line: Type.Integer(),
  column: Type.Integer(),
  length: Type.Integer(),
  text: Type.String(),
  /** Set where `text` is only the part of a long line that begins at this column. */
  textColumn: Type.Optional(Type.Integer()),
});
export type Match = Static<typeof Match>;

export const MatchPage = Type.Object({
  /** May be empty although more follow, because a page never keeps its reader waiting long. */
  matches: Type.Array(Match),
  next: nullable(Type.String()),
  /** On the last page: whether the limit has left matches out. */
  truncated: Type.Boolean(),
});
export type MatchPage = Static<typeof MatchPage>;

export const FoundFile = Type.Object({
  path: Type.String(),
  /** The characters of the path that matched, counted from 0. */
  positions: Type.Array(Type.Integer()),
});
export type FoundFile = Static<typeof FoundFile>;

export const Preview = Type.Object({
  firstLine: Type.Integer(),
  lines: Type.Array(Type.String()),
  lineCount: Type.Integer(),
});
export type Preview = Static<typeof Preview>;

export const CodeSymbol = Type.Object({
  name: Type.String(),
  kind: oneOf([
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
  ]),
  line: Type.Integer(),
  endLine: Type.Integer(),
  /** The name of the symbol that it lies in. */
  parent: nullable(Type.String()),
  /** How many symbols it lies in. */
  depth: Type.Integer(),
  exported: Type.Boolean(),
});
export type CodeSymbol = Static<typeof CodeSymbol>;

export const Definition = Type.Object({ ...CodeSymbol.properties, path: Type.String() });
export type Definition = Static<typeof Definition>;

export const Outline = Type.Object({
  /** In the order of the file. */
  symbols: Type.Array(CodeSymbol),
  /** As the file spells them. */
  imports: Type.Array(Type.String()),
  truncated: Type.Boolean(),
});
export type Outline = Static<typeof Outline>;

export const RankedFile = Type.Object({
  path: Type.String(),
  score: Type.Number(),
  reason: Type.String(),
  /** Its most relevant lines, best first. */
  ranges: Type.Array(Type.Object({ line: Type.Integer(), endLine: Type.Integer() })),
});
export type RankedFile = Static<typeof RankedFile>;

import Type, { type Static } from 'typebox';
import { Omission } from './project-index';
import { nullable, oneOf, Time } from './schema';

/** `opened` is false where the broker's machine has no desktop. `path` is absolute, on that machine. */
export const Revealed = Type.Object({ path: Type.String(), opened: Type.Boolean() });
export type Revealed = Static<typeof Revealed>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const TreeEntry = Type.Object({
  path: Type.String(),
  kind: oneOf(['file', 'folder']),
  link: Type.Optional(Type.Literal(true)),
  /** By git. */
  ignored: Type.Optional(Type.Literal(true)),
});
export type TreeEntry = Static<typeof TreeEntry>;

export const GitMark = oneOf(['modified', 'added', 'deleted', 'renamed', 'untracked', 'conflicted']);
export type GitMark = Static<typeof GitMark>;

export const MarkedFile = Type.Object({ path: Type.String(), mark: GitMark });
export type MarkedFile = Static<typeof MarkedFile>;

/** A `pending` file is searched too, from the disk. An `excluded` one is left out by an ignore rule. */
export const IndexMark = Type.Union([oneOf(['indexed', 'pending', 'excluded']), Omission]);
export type IndexMark = Static<typeof IndexMark>;

export const Encoding = oneOf(['utf-8', 'utf-16le', 'utf-16be', 'gb18030', 'windows-1252']);
export type Encoding = Static<typeof Encoding>;

/** Why a file cannot be saved. */
export const Lock = oneOf(['role', 'untrusted', 'taskRuns', 'taskClosed', 'rejected', 'notInChange', 'mode', 'bytes']);
export type Lock = Static<typeof Lock>;

export const OpenedFile = Type.Object({
  /** With links followed. */
  path: Type.String(),
  /** `large` and `binary` files are read by rows. */
  kind: oneOf(['text', 'masked', 'image', 'large', 'binary']),
  /** The start of: the text with LF line ends, the names in a masked file, or an image as a data URL. */
  text: Type.String(),
  /** For `files.text`. */
  next: nullable(Type.String()),
  bytes: Type.Integer(),
  /** Differs whenever the file may have changed. */
  stamp: Type.String(),
  sensitive: Type.Boolean(),
  /** For `text` alone. A save names `hash`, so that it never overwrites what it has not seen. */
  form: nullable(
    Type.Object({
      hash: Type.String(),
      encoding: Encoding,
      bom: Type.Boolean(),
      lineEnds: oneOf(['LF', 'CRLF', 'CR', 'mixed']),
    }),
  ),
  lock: nullable(Lock),
});
export type OpenedFile = Static<typeof OpenedFile>;

export const RowPage = Type.Object({
  /** `label` is a line's number, or an offset in hexadecimal. It is empty where a long line goes on. */
  rows: Type.Array(Type.Object({ label: Type.String(), text: Type.String() })),
  /** The place of the first of `rows`, counted from 0. */
  first: Type.Integer(),
  total: Type.Integer(),
});
export type RowPage = Static<typeof RowPage>;

export const BlameRange = Type.Object({
  line: Type.Integer(),
  endLine: Type.Integer(),
  /** Null for lines that are not committed. */
  commit: nullable(Type.Object({ id: Type.String(), author: Type.String(), time: Time, subject: Type.String() })),
});
export type BlameRange = Static<typeof BlameRange>;

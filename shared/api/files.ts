import Type from 'typebox';
import { MAX_ASKED_PATHS, MAX_EDITED_BYTES } from '../domain/file-terms';
import { BlameRange, IndexMark, MarkedFile, OpenedFile, Revealed, RowPage, TreeEntry } from '../domain/files';
import { nullable, pageOf, Strings } from '../domain/schema';
import { method, readerLooks } from './define';
import { taskId } from './tasks';

/** With a task that has a worktree, that task's files. */
const where = { projectId: Type.String({ maxLength: 100 }), taskId: Type.Optional(taskId) };
const path = Type.String({ minLength: 1, maxLength: 4096 });
const paths = Type.Array(path, { maxItems: MAX_ASKED_PATHS });
/** The `next` of the page before. */
const cursor = Type.Optional(Type.String({ maxLength: 4096 }));

export const filesApi = {
  /** The absolute folder that paths count from. */
  'files.root': method(where, Type.Object({ root: Type.String() }), readerLooks),
  /** What is directly in a folder, folders first. The project's own is `.`. */
  'files.list': method({ ...where, folder: path, cursor }, pageOf(TreeEntry), readerLooks),
  /** The files of the index below a folder, by path. `name` is words that the path must hold, or globs. */
  'files.filter': method(
    {
      ...where,
      folder: path,
      name: Type.String({ maxLength: 200 }),
      withinMinutes: Type.Optional(Type.Integer({ minimum: 1 })),
      cursor,
    },
    pageOf(TreeEntry),
    readerLooks,
  ),
  /** What differs from the last commit or, in a worktree, from the task's base. */
  'files.changes': method({ ...where, cursor }, pageOf(MarkedFile), readerLooks),
  /** These two answer in the order of `paths`. A stamp is empty for what is not there. */
  'files.indexMarks': method({ ...where, paths }, Type.Array(IndexMark), readerLooks),
  'files.stamps': method({ ...where, paths }, Strings, readerLooks),

  /** A sensitive file comes masked. */
  'files.open': method({ ...where, path }, OpenedFile, readerLooks),
  /** The same without the mask, which is why it is recorded. */
  'files.openUnmasked': method({ ...where, path }, OpenedFile, { needs: 'edit' }),
  /** The file in the last commit or in the task's base. Null where it has no text there, or is sensitive. */
  'files.base': method(
    { ...where, path },
    nullable(Type.Object({ text: Type.String(), next: nullable(Type.String()) })),
    readerLooks,
  ),
  /** The rest of a text that one of those three began. */
  'files.text': method({ cursor: Type.String({ maxLength: 100 }) }, pageOf(Type.String()), readerLooks),
  /** The page of a large or a binary file that holds a row, or else a line. */
  'files.rows': method(
    {
      ...where,
      path,
      row: Type.Optional(Type.Integer({ minimum: 0 })),
      line: Type.Optional(Type.Integer({ minimum: 1 })),
    },
    RowPage,
    readerLooks,
  ),
  'files.blame': method({ ...where, path, cursor }, pageOf(BlameRange), readerLooks),

  /**
   * Replaces the text of the file whose hash is `hash`, and refuses any other with `PATCH_CONFLICT`. In a worktree the
   * edit joins the task's change at once.
   */
  'files.save': method(
    { ...where, path, hash: Type.String({ maxLength: 100 }), text: Type.String({ maxLength: MAX_EDITED_BYTES }) },
    Type.Object({ hash: Type.String() }),
    { needs: 'edit' },
  ),
  /** Shows a file or a folder in the file manager of the broker's machine. */
  'files.reveal': method({ ...where, path }, Revealed, { needs: 'edit' }),
};

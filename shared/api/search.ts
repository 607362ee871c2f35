import Type from 'typebox';
import { IndexSettings, IndexStatus, Omission, OmittedPage } from '../domain/project-index';
import { nullable } from '../domain/schema';
import {
  Definition,
  FoundFile,
  MatchPage,
  MAX_QUERY_LENGTH,
  Outline,
  Preview,
  RankedFile,
  TextQuery,
} from '../domain/search';
import { method, readerLooks } from './define';
import { taskId } from './tasks';

const projectId = Type.String({ maxLength: 100 });
/** With a task, the files as that task sees them. */
const where = { projectId, taskId: Type.Optional(taskId) };
const path = Type.String({ minLength: 1, maxLength: 4096 });
const name = Type.String({ maxLength: MAX_QUERY_LENGTH });
const cursor = Type.String({ maxLength: 4096 });
/** As many as fit in one page. */
const limit = Type.Optional(Type.Integer({ minimum: 1, maximum: 200 }));

export const searchApi = {
  /** Starts the indexing if need be, and does not wait for it. */
  'index.status': method({ projectId }, IndexStatus, readerLooks),
  /** Resumes a paused index, and returns once it is complete and current. A pause meanwhile makes it `CANCELLED`. */
  'index.update': method({ projectId, rebuild: Type.Optional(Type.Boolean()) }, IndexStatus, {
    needs: ({ rebuild }) => (rebuild ? 'edit' : 'read'),
    onlyLooks: true,
  }),
  /** Keeps what is done. It lasts until `index.update` or the broker's next start. */
  'index.pause': method({ projectId }, IndexStatus, { needs: 'edit', onlyLooks: true }),
  'index.omitted': method({ projectId, reason: Omission, cursor: Type.Optional(cursor) }, OmittedPage, readerLooks),
  'index.settings': method({ projectId }, IndexSettings, readerLooks),
  'index.configure': method(
    { projectId, changes: Type.Partial(IndexSettings, { additionalProperties: false }) },
    IndexSettings,
  ),

  /** Without a `limit`, all matches. Pass `next` to `search.more`, or to `search.cancel` if no more are wanted. */
  'search.text': method(
    { ...where, ...TextQuery.properties, limit: Type.Optional(Type.Integer({ minimum: 1 })) },
    MatchPage,
    readerLooks,
  ),
  'search.more': method({ cursor }, MatchPage, readerLooks),
  'search.cancel': method({ cursor }, Type.Null(), readerLooks),
  /** These three give the best first. */
  'search.files': method({ ...where, query: name, limit }, Type.Array(FoundFile), readerLooks),
  'search.symbols': method({ ...where, query: name, limit }, Type.Array(Definition), readerLooks),
  /** It waits for the text index. */
  'search.context': method(
    { ...where, text: Type.String({ maxLength: 200_000 }), limit },
    Type.Array(RankedFile),
    readerLooks,
  ),
  /** `offset` counts symbols, for the page after a truncated one. */
  'search.outline': method(
    { ...where, path, offset: Type.Optional(Type.Integer({ minimum: 0 })) },
    Outline,
    readerLooks,
  ),
  /** The lines around one line. */
  'search.preview': method({ ...where, path, line: Type.Integer({ minimum: 1 }) }, Preview, readerLooks),
  /** The project in a folder if it has been opened, without the look at its files that opening takes. */
  'search.findProject': method({ path }, nullable(Type.Object({ projectId })), readerLooks),
};

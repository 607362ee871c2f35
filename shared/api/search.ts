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
import { method } from './define';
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
  'index.status': method({ projectId }, IndexStatus, { needs: 'read', onlyLooks: true }),
  /** Resumes a paused index, and returns once it is complete and current. A pause meanwhile makes it `CANCELLED`. */
  'index.update': method({ projectId, rebuild: Type.Optional(Type.Boolean()) }, IndexStatus, {
    needs: ({ rebuild }) => (rebuild ? 'edit' : 'read'),
    onlyLooks: true,
  }),
  /** Keeps what is done. It lasts until `index.update` or the broker's next start. */
  'index.pause': method({ projectId }, IndexStatus, { needs: 'edit', onlyLooks: true }),
  'index.omitted': method({ projectId, reason: Omission, cursor: Type.Optional(cursor) }, OmittedPage, {
    needs: 'read',
    onlyLooks: true,
  }),
  'index.settings': method({ projectId }, IndexSettings, { needs: 'read', onlyLooks: true }),
  'index.configure': method(
    { projectId, changes: Type.Partial(IndexSettings, { additionalProperties: false }) },
    IndexSettings,
  ),

  /** Without a `limit`, all matches. Pass `next` to `search.more`, or to `search.cancel` if no more are wanted. */
  'search.text': method(
    { ...where, ...TextQuery.properties, limit: Type.Optional(Type.Integer({ minimum: 1 })) },
    MatchPage,
    { needs: 'read', onlyLooks: true },
  ),
  'search.more': method({ cursor }, MatchPage, { needs: 'read', onlyLooks: true }),
  'search.cancel': method({ cursor }, Type.Null(), { needs: 'read', onlyLooks: true }),
  /** These three give the best first. */
  'search.files': method({ ...where, query: name, limit }, Type.Array(FoundFile), { needs: 'read', onlyLooks: true }),
  'search.symbols': method({ ...where, query: name, limit }, Type.Array(Definition), {
    needs: 'read',
    onlyLooks: true,
  }),
  /** It waits for the text index. */
  'search.context': method({ ...where, text: Type.String({ maxLength: 200_000 }), limit }, Type.Array(RankedFile), {
    needs: 'read',
    onlyLooks: true,
  }),
  /** `offset` counts symbols, for the page after a truncated one. */
  'search.outline': method({ ...where, path, offset: Type.Optional(Type.Integer({ minimum: 0 })) }, Outline, {
    needs: 'read',
    onlyLooks: true,
  }),
  /** The lines around one line. */
  'search.preview': method({ ...where, path, line: Type.Integer({ minimum: 1 }) }, Preview, {
    needs: 'read',
    onlyLooks: true,
  }),
  /** The project in a folder if it has been opened, without the look at its files that opening takes. */
  'search.findProject': method({ path }, nullable(Type.Object({ projectId })), { needs: 'read', onlyLooks: true }),
};

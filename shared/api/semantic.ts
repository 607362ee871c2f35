import Type, { type Static } from 'typebox';
import { ErrorSchema, nullable, oneOf } from '../domain/schema';
import { method, readerLooks } from './define';
import { ModelDraft } from './models';

const projectId = Type.String({ maxLength: 100 });
const name = Type.String({ minLength: 1, maxLength: 200 });

export const SemanticStatus = Type.Object({
  /** `reading` finds the chunks, and `embedding` sends them. It is `paused` while the index is. */
  state: oneOf(['off', 'reading', 'embedding', 'ready', 'paused', 'failed']),
  profile: nullable(Type.String()),
  /** Where the code goes. Null without a profile, and if that has been removed. */
  baseUrl: nullable(Type.String()),
  chunks: Type.Integer(),
  /** The chunks that have a vector. */
  embedded: Type.Integer(),
  maxChunks: Type.Integer(),
  /** Those that `maxChunks` leaves no room for. */
  filesLeftOut: Type.Integer(),
  diskBytes: Type.Integer(),
  /** Why the state is `failed`. */
  error: nullable(ErrorSchema),
  /** Why the last request was ranked without semantic search. */
  rankingError: nullable(ErrorSchema),
});
export type SemanticStatus = Static<typeof SemanticStatus>;

const Chunk = Type.Object({
  path: Type.String(),
  line: Type.Integer(),
  endLine: Type.Integer(),
  similarity: Type.Number(),
});

export const semanticApi = {
  /** Has the model embed a test text, and saves it as a profile. Unlike `models.save`, it leaves the default alone. */
  'semantic.addProfile': method({ draft: ModelDraft, name: Type.Optional(name) }, Type.Object({ name })),
  /** Goes on with the embedding if need be, and does not wait for it. */
  'semantic.status': method({ projectId }, SemanticStatus, readerLooks),
  /** From here on the project's code is sent to the profile's server, so the user must have been told. */
  'semantic.enable': method({ projectId, profile: name }, SemanticStatus),
  /** Deletes the vectors too. */
  'semantic.disable': method({ projectId }, SemanticStatus),
  /** Returns once every chunk has its vector. */
  'semantic.update': method({ projectId }, SemanticStatus, readerLooks),
  /** The nearest first, among the chunks that have a vector by now. */
  'semantic.search': method(
    {
      projectId,
      text: Type.String({ maxLength: 200_000 }),
      limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 200 })),
    },
    Type.Array(Chunk),
    readerLooks,
  ),
};

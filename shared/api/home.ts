import Type, { type Static } from 'typebox';
import { IndexStatus } from '../domain/project-index';
import { nullable, oneOf, Time } from '../domain/schema';
import { errorCodes } from '../errors';
import { method, readerLooks } from './define';

export const IndexHealth = Type.Object({
  projectId: Type.String(),
  /** Null unless the index is open. */
  status: nullable(IndexStatus),
  /** Whether one has been built, or begun. */
  isStored: Type.Boolean(),
});
export type IndexHealth = Static<typeof IndexHealth>;

// Both tell only what is known already. They start no worker, open no index and send nothing.
export const homeApi = {
  'home.indexes': method(
    { projectIds: Type.Array(Type.String({ maxLength: 100 }), { maxItems: 5 }) },
    Type.Array(IndexHealth),
    readerLooks,
  ),
  /** How the latest request to a model ended; null before the first. */
  'home.lastRequest': method(
    { model: Type.String({ maxLength: 200 }) },
    nullable(Type.Object({ startedAt: Time, errorCode: nullable(oneOf(errorCodes)) })),
    readerLooks,
  ),
};

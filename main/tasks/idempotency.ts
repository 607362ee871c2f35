import { hash } from 'node:crypto';
import type { BrokerProtocol } from '@shared/api';
import type { Identity } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { Raw } from 'typeorm';
import { KeyedQueue } from '../keyed-queue';
import type { TaskOptions } from '../store/rows';
import type { Store } from '../store/store';
import type { TaskRef } from './ledger';

type Request = Params<BrokerProtocol, 'tasks.create'>;

function sortFields(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value, sortFields));

/** It is stored in the task's own row, so no crash can leave a task without its key, or a key without its task. */
export function idempotencyOf(
  { tenant, user }: Identity,
  { idempotencyKey, ...request }: Request,
): TaskOptions['idempotency'] {
  if (idempotencyKey === undefined) return undefined;
  return { key: digestOf([tenant, user, idempotencyKey]), request: digestOf(request) };
}

const lines = new KeyedQueue();

/** Calls `create`, unless this user has already made a task with the request's key. */
export async function createOnce(
  store: Store,
  identity: Identity,
  request: Request,
  create: () => Promise<TaskRef>,
): Promise<TaskRef> {
  const wanted = idempotencyOf(identity, request);
  if (!wanted) return create();
  const { tenant } = identity;
  const { key } = wanted;

  return lines.run(key, async () => {
    const options = Raw((column) => `json_extract(${column}, '$.idempotency.key') = :key`, { key });
    // The oldest, because the members of a group copy the options of the task that planned it.
    const earlier = await store.transact(tenant, ({ tasks }) => tasks.first({ options }, { number: 'ASC' }));
    if (!earlier) return create();
    if (earlier.options.idempotency?.request === wanted.request) return { tenant, id: earlier.id };
    throw new ForgeError('INVALID_INPUT', 'This idempotency key was used for a different request.', {
      detail: 'Use a new key for each task.',
      context: { taskId: earlier.id },
    });
  });
}

import Type, { type Static } from 'typebox';
import { nullable, oneOf, Time } from '../domain/schema';
import { taskStatuses } from '../domain/task-status';
import { modelPurposes } from '../domain/vocabulary';
import { method, readerLooks } from './define';
import { taskId } from './tasks';

const RequestPurpose = oneOf([...modelPurposes, 'check']);
export type RequestPurpose = Static<typeof RequestPurpose>;

/** Each attempt counts as a request. `inputTokens` includes the cached ones, and `costUsd` only models with prices. */
export const UsageTotals = Type.Object({
  requests: Type.Integer(),
  failures: Type.Integer(),
  durationMs: Type.Integer(),
  inputTokens: Type.Integer(),
  outputTokens: Type.Integer(),
  cacheReadTokens: Type.Integer(),
  cacheWriteTokens: Type.Integer(),
  costUsd: Type.Number(),
});
export type UsageTotals = Static<typeof UsageTotals>;

/** `profile` is null for the environment's model. */
const served = { profile: nullable(Type.String()), model: Type.String() };

export const ModelRequest = Type.Object({
  number: Type.Integer(),
  taskId: nullable(Type.String()),
  purpose: RequestPurpose,
  ...served,
  startedAt: Time,
  durationMs: Type.Integer(),
  firstTokenMs: nullable(Type.Integer()),
  httpStatus: nullable(Type.Integer()),
  errorCode: nullable(Type.String()),
  inputTokens: Type.Integer(),
  outputTokens: Type.Integer(),
  cacheReadTokens: Type.Integer(),
  cacheWriteTokens: Type.Integer(),
  /** Null for a model without prices. */
  costUsd: nullable(Type.Number()),
  /** Where debug mode put its body, which may have been deleted since. */
  rawFile: nullable(Type.String()),
});
export type ModelRequest = Static<typeof ModelRequest>;

export const UsageSummary = Type.Object({
  total: UsageTotals,
  /** Those with any use, newest first, in UTC. */
  days: Type.Array(Type.Object({ day: Type.String(), ...UsageTotals.properties })),
  models: Type.Array(Type.Object({ ...served, ...UsageTotals.properties })),
  debug: Type.Boolean(),
});
export type UsageSummary = Static<typeof UsageSummary>;

export const TaskUsage = Type.Object({
  taskId: Type.String(),
  total: UsageTotals,
  parts: Type.Array(Type.Object({ purpose: RequestPurpose, ...served, ...UsageTotals.properties })),
  debug: Type.Boolean(),
});
export type TaskUsage = Static<typeof TaskUsage>;

export const TaskTotals = Type.Object({
  taskId: Type.String(),
  title: Type.String(),
  status: oneOf(taskStatuses),
  createdAt: Time,
  ...UsageTotals.properties,
});
export type TaskTotals = Static<typeof TaskTotals>;

/** Newest first. `before` is the `next` of the page before, which is null on the last. */
const paging = {
  before: Type.Optional(Type.Integer({ minimum: 1 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 100 })),
};
const next = nullable(Type.Integer());

export const usageApi = {
  /** The last `days` days; 30 by default. */
  'usage.summary': method(
    { days: Type.Optional(Type.Integer({ minimum: 1, maximum: 366 })) },
    UsageSummary,
    readerLooks,
  ),
  'usage.task': method({ taskId }, TaskUsage, readerLooks),
  'usage.tasks': method(paging, Type.Object({ tasks: Type.Array(TaskTotals), next }), readerLooks),
  'usage.requests': method(
    { taskId: Type.Optional(taskId), ...paging },
    Type.Object({ requests: Type.Array(ModelRequest), next }),
    readerLooks,
  ),
};

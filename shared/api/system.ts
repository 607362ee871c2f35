import Type, { type Static } from 'typebox';
import { Caller, Identity } from '../domain/caller';
import { exactly, nullable, oneOf } from '../domain/schema';
import { Settings } from '../domain/settings';
import { workerKinds } from '../domain/vocabulary';
import { method } from './define';

export const BuildId = Type.Object({ version: Type.String(), builtAt: Type.Number() });
export type BuildId = Static<typeof BuildId>;

export const BrokerInfo = Type.Object({ pid: Type.Integer(), build: BuildId, host: oneOf(['background', 'desktop']) });
export type BrokerInfo = Static<typeof BrokerInfo>;

export const WorkerInfo = Type.Object({
  kind: oneOf(workerKinds),
  pid: Type.Integer(),
  taskId: nullable(Type.String()),
});
export type WorkerInfo = Static<typeof WorkerInfo>;

export const systemApi = {
  /** With `system.stop`, the only method that needs no session. Neither may ever change: every build speaks them. */
  'system.status': method({}, Type.Object({ broker: BrokerInfo, workers: Type.Array(WorkerInfo) })),
  /**
   * Returns once the workers have exited; the broker exits next. Running tasks become `interrupted`. With
   * `atToolBoundary`, tool calls under way get a short time to finish first.
   */
  'system.stop': method({ atToolBoundary: Type.Optional(Type.Boolean()) }, Type.Null()),
  /** Begins a session on the socket. The window's session is begun by its host, and cannot be changed. */
  'session.begin': method({ caller: Caller }, Type.Null()),
  'session.describe': method({}, Type.Object({ broker: BrokerInfo, identity: Identity, dataFolder: Type.String() })),
  /** Socket only. Serves the workbench, as this session's caller, until this connection ends. */
  'system.serve': method(
    {
      host: Type.String({ minLength: 1 }),
      port: Type.Integer({ minimum: 0, maximum: 65_535 }),
      token: Type.String({ minLength: 16, maxLength: 512 }),
    },
    Type.Object({ origin: Type.String() }),
  ),
  'settings.get': method({}, Settings),
  'settings.update': method({ changes: exactly(Type.Partial(Settings).properties) }, Settings),
};

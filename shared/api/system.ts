import Type, { type Static } from 'typebox';
import { Caller, Identity } from '../domain/caller';
import { nullable, oneOf } from '../domain/schema';
import { personalSettings } from '../domain/setting-table';
import { SettingChanges, Settings } from '../domain/settings';
import { workerKinds } from '../domain/vocabulary';
import { anyoneLooks, method } from './define';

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

/** What was done about a damaged database. */
export const Restoration = Type.Object({
  foundAt: Type.String(),
  /** Where the damaged database is kept, with its write-ahead log beside it. */
  damagedFile: Type.String(),
  /** When the restored backup was made; null if there was no sound one, and the database began empty. */
  backupAt: nullable(Type.String()),
});
export type Restoration = Static<typeof Restoration>;

/** The window and the command line each tell of a restoration, so that a script cannot swallow the only notice. */
export const NoticePlace = oneOf(['window', 'terminal']);
export type NoticePlace = Static<typeof NoticePlace>;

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
  'session.describe': method(
    {},
    Type.Object({ broker: BrokerInfo, identity: Identity, dataFolder: Type.String() }),
    anyoneLooks,
  ),
  /** Socket only. Serves the workbench, as this session's caller, until this connection ends. */
  'system.serve': method(
    {
      host: Type.String({ minLength: 1 }),
      port: Type.Integer({ minimum: 0, maximum: 65_535 }),
      token: Type.String({ minLength: 16, maxLength: 512 }),
      /** The origin at which users reach a reverse proxy in front of it. */
      publicUrl: Type.Optional(Type.String({ pattern: '^https?://[^/?#@\\s]+$' })),
    },
    Type.Object({ origin: Type.String() }),
    { needs: 'anyone' },
  ),
  /** The latest restoration, unless it has been dismissed in that place. */
  'recovery.notice': method({ place: NoticePlace }, nullable(Restoration), anyoneLooks),
  'recovery.dismiss': method({ place: NoticePlace }, Type.Null(), anyoneLooks),
  /** `restoration` is the latest one, for as long as its damaged file is kept. */
  'recovery.overview': method(
    {},
    Type.Object({ newestBackupAt: nullable(Type.String()), restoration: nullable(Restoration) }),
    anyoneLooks,
  ),
  'settings.get': method({}, Settings, anyoneLooks),
  'settings.update': method({ changes: SettingChanges }, Settings, {
    needs: ({ changes }) =>
      Object.keys(changes).every((name) => personalSettings.includes(name)) ? 'edit' : 'configure',
  }),
};

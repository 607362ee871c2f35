import Type, { type Static } from 'typebox';
import { assetKinds, type KeepReason, keepReasons, logLevels } from '../domain/asset-terms';
import { Revealed } from '../domain/files';
import { nullable, oneOf, Strings, Time } from '../domain/schema';
import { method, readerLooks } from './define';
import { taskId } from './tasks';

export const Asset = Type.Object({
  /** A file name, unique in its task. */
  name: Type.String(),
  kind: oneOf(assetKinds),
  /** A log's command, or an attachment's own name. Empty for the other kinds. */
  label: Type.String(),
  mediaType: Type.String(),
  time: Time,
  /** Null for what is made when it is asked for. */
  bytes: nullable(Type.Integer()),
  /** Why it cannot be deleted now. */
  keptFor: nullable(oneOf(Object.keys(keepReasons) as KeepReason[])),
});
export type Asset = Static<typeof Asset>;

export const LogLine = Type.Object({
  time: Time,
  level: oneOf(logLevels),
  module: Type.String(),
  operation: Type.String(),
  errorCode: Type.Optional(Type.String()),
  workerPid: Type.Optional(Type.Integer()),
  /** Of a crashed worker: a signal's name, or an exit code. */
  exit: Type.Optional(Type.Union([Type.String(), Type.Integer()])),
  durationMs: Type.Optional(Type.Number()),
  stack: Type.Optional(Strings),
});
export type LogLine = Static<typeof LogLine>;

const name = Type.String({ pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,200}$' });
/** Translations, by their dotted names under `report` and `asset`. The rest is in English. */
const words = Type.Optional(Type.Record(Type.String(), Type.String({ maxLength: 500 }), { maxProperties: 500 }));

export const assetsApi = {
  /** The documents and attachments, then the commands' logs in order. Pass `next` as `cursor` for the following page. */
  'assets.list': method(
    { taskId, cursor: Type.Optional(Type.Integer({ minimum: 0 })) },
    Type.Object({ assets: Type.Array(Asset), next: nullable(Type.Integer()) }),
    readerLooks,
  ),
  /**
   * Writes a copy with its secrets masked into the task's folder. The name `task.md` is the whole task. `masked` says that
   * a patch lost something by that, so that it may no longer apply.
   */
  'assets.prepare': method(
    { taskId, name, words },
    Type.Object({ path: Type.String(), bytes: Type.Integer(), mediaType: Type.String(), masked: Type.Boolean() }),
    readerLooks,
  ),
  /** A part of the copy that `assets.prepare` wrote. */
  'assets.read': method(
    { taskId, name, offset: Type.Integer({ minimum: 0 }) },
    Type.Object({ base64: Type.String(), nextOffset: Type.Integer(), size: Type.Integer() }),
    readerLooks,
  ),
  /** Shows that copy in the file manager. */
  'assets.reveal': method({ taskId, name }, Revealed, { needs: 'edit' }),
  /** Refused with `INVALID_TASK_STATE` and `context.keptFor` while something needs the asset. */
  'assets.delete': method({ taskId, name }, Type.Null(), { needs: 'edit' }),

  /** The start of a tool call's arguments, masked. Null where they are about a sensitive file, or are not on record. */
  'timeline.input': method(
    { taskId, callId: Type.String({ maxLength: 500 }) },
    Type.Object({ text: nullable(Type.String()) }),
    readerLooks,
  ),
  /** The same as JSON, whole. Null also where they do not fit one page. */
  'timeline.arguments': method(
    { taskId, callId: Type.String({ maxLength: 500 }) },
    nullable(Type.Record(Type.String(), Type.Unknown())),
    readerLooks,
  ),
  /** The newest of the broker log's entries for a task that fit one page, oldest first. `total` counts all that match. */
  'timeline.logs': method(
    {
      taskId,
      /** The mildest level that is wanted. */
      level: Type.Optional(oneOf(logLevels)),
      text: Type.Optional(Type.String({ maxLength: 500 })),
    },
    Type.Object({ lines: Type.Array(LogLine), total: Type.Integer() }),
    readerLooks,
  ),
};

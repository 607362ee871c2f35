import Type, { type Static } from 'typebox';
import { archiveKinds, dataParts, keepingReasons } from '../domain/data-terms';
import { Revealed } from '../domain/files';
import { nullable, oneOf, Strings } from '../domain/schema';
import { anyoneLooks, method, readerLooks } from './define';
import { projectSettingsApi } from './project-settings';

export const DataUsage = Type.Object({
  folder: Type.String(),
  parts: Type.Array(Type.Object({ name: oneOf(dataParts), bytes: Type.Integer() })),
});
export type DataUsage = Static<typeof DataUsage>;

const task = { id: Type.String(), title: Type.String(), project: Type.String() };
/** A list holds the first fifty. */
const Listed = Type.Object({ total: Type.Integer(), tasks: Type.Array(Type.Object(task)) });
export type Listed = Static<typeof Listed>;

export const RetentionPreview = Type.Object({
  days: Type.Number(),
  expired: Listed,
  kept: Type.Object({
    total: Type.Integer(),
    tasks: Type.Array(Type.Object({ ...task, why: oneOf(keepingReasons) })),
  }),
});
export type RetentionPreview = Static<typeof RetentionPreview>;

export const ErasePreview = Type.Object({
  projects: Type.Integer(),
  tasks: Type.Integer(),
  profiles: Type.Integer(),
  unrecovered: Listed,
  /** Stands for exactly those tasks, listed or not. */
  unrecoveredDigest: Type.String(),
  /** Only an admin deletes the audit log and the record of spending. */
  keepsAudit: Type.Boolean(),
  /** They also hold other tenants' data. */
  keepsBackups: Type.Boolean(),
});
export type ErasePreview = Static<typeof ErasePreview>;

export const Archive = Type.Object({ path: Type.String(), bytes: Type.Integer(), entries: Type.Integer() });
export type Archive = Static<typeof Archive>;

export const DataProgress = Type.Object({ done: Type.Integer(), total: Type.Integer() });
export type DataProgress = Static<typeof DataProgress>;

export const About = Type.Object({
  version: Type.String(),
  builtAt: Type.String(),
  platform: Type.String(),
  node: Type.String(),
  electron: nullable(Type.String()),
});
export type About = Static<typeof About>;

const kind = oneOf(archiveKinds);
const days = Type.Optional(Type.Number({ minimum: 0, maximum: 3650 }));

export const dataApi = {
  ...projectSettingsApi,
  'data.about': method({}, About, anyoneLooks),
  /** The tenant's share, but for the database and its backups, which all tenants have in common. */
  'data.usage': method({}, DataUsage, readerLooks),
  'data.reveal': method({}, Revealed, { needs: 'edit', onlyLooks: true }),
  /** Of the archive, retention or deletion under way; a tenant has one at a time. */
  'data.progress': method({}, nullable(DataProgress), anyoneLooks),
  /** Writes a ZIP file in the data folder, in place of the last one of its kind. */
  'data.archive': method({ kind }, Archive),
  /** `data` is base64, and empty at the end. */
  'data.readArchive': method(
    { kind, offset: Type.Integer({ minimum: 0 }) },
    Type.Object({ data: Type.String(), next: Type.Integer() }),
    { onlyLooks: true },
  ),
  'data.discardArchive': method({ kind }, Type.Null(), { onlyLooks: true }),
  /** `days` is the setting `retentionDays` unless it is given. */
  'data.previewRetention': method({ days }, RetentionPreview, readerLooks),
  'data.applyRetention': method({ days }, Type.Object({ deleted: Type.Integer(), warnings: Strings })),
  'data.previewErase': method({}, ErasePreview, { onlyLooks: true }),
  /** `discards` is how many tasks with unrecovered work the user has agreed to lose, and the preview's digest says which. */
  'data.erase': method(
    {
      confirmation: Type.String({ maxLength: 100 }),
      discards: Type.Integer({ minimum: 0 }),
      unrecoveredDigest: Type.Optional(Type.String({ maxLength: 100 })),
    },
    Type.Object({ warnings: Strings }),
  ),
};

import Type, { type Static, type TSchema } from 'typebox';
import { MAX_PROJECT_FILE_BYTES } from '../domain/project-file';
import {
  projectSettingEntries,
  type ProjectSettingEntry,
  projectSettingNames,
  type ProjectSettings,
} from '../domain/project-setting-table';
import { exactly, nullable, oneOf, Strings } from '../domain/schema';
import { anyoneLooks, method, readerLooks } from './define';

function schemaOf(entry: ProjectSettingEntry): TSchema {
  if (entry.kind === 'choice') return oneOf(entry.choices);
  if (entry.kind === 'text') return Type.String({ maxLength: entry.maxLength });
  return Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 200 });
}

export const projectSettingFields = Object.fromEntries(
  projectSettingEntries.map(([name, entry]) => [name, Type.Optional(schemaOf(entry))]),
);
const Whole = Type.Unsafe<ProjectSettings>(exactly(projectSettingFields));
const Changes = Type.Unsafe<Partial<ProjectSettings>>(exactly(projectSettingFields));
const Name = oneOf(projectSettingNames);
const Value = Type.Union([Type.String(), Strings]);

export const ExportPreview = Type.Object({
  path: Type.String(),
  text: Type.String(),
  /** Left out of the text, because they seem to hold a secret. */
  withheld: Type.Array(Name),
  /** The file that is there now. */
  existing: nullable(Type.Object({ digest: Type.String(), isSame: Type.Boolean() })),
});
export type ExportPreview = Static<typeof ExportPreview>;

export const ImportedChange = Type.Object({
  name: Name,
  from: Value,
  to: Value,
  /** It may let tasks do, reach or send more, or it tells them what to run. */
  widens: Type.Boolean(),
  /** Why it cannot be taken. */
  problem: nullable(Type.String()),
});
export type ImportedChange = Static<typeof ImportedChange>;

export const ImportPreview = Type.Object({ digest: Type.String(), changes: Type.Array(ImportedChange) });
export type ImportPreview = Static<typeof ImportPreview>;

const projectId = Type.String();
/** The content of a file from elsewhere, in place of the project's own. */
const text = Type.Optional(Type.String({ maxLength: MAX_PROJECT_FILE_BYTES }));

export const projectSettingsApi = {
  'projectSettings.get': method({ projectId }, Whole, anyoneLooks),
  /** All of the changes are made, or none. */
  'projectSettings.update': method({ projectId, changes: Changes }, Whole),
  'projectSettings.previewExport': method({ projectId }, ExportPreview, readerLooks),
  /** `replaces` is the digest of the file that the user agreed to replace, or null where there is none. */
  'projectSettings.export': method({ projectId, replaces: nullable(Type.String()) }, ExportPreview),
  /** Null where the project has no file. */
  'projectSettings.previewImport': method({ projectId, text }, nullable(ImportPreview), readerLooks),
  /** Takes the named changes of the preview with this digest. Refused if the file or the settings have changed since. */
  'projectSettings.import': method({ projectId, text, digest: Type.String(), names: Type.Array(Name) }, Whole),
};

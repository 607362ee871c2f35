// `.forgepilot/project.json`. Nothing reads it by itself: it counts only as far as the user imports it.
import { hash } from 'node:crypto';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  type ExportPreview,
  type ImportedChange,
  type ImportPreview,
  projectSettingFields,
} from '@shared/api/project-settings';
import { pathPatterns } from '@shared/domain/path-rules';
import { MAX_PROJECT_FILE_BYTES, PROJECT_FILE, projectFileTooLarge } from '@shared/domain/project-file';
import {
  type ProjectSettingName,
  projectSettingNames,
  type ProjectSettings,
} from '@shared/domain/project-setting-table';
import { exactly } from '@shared/domain/schema';
import { ForgeError, hasCode } from '@shared/errors';
import Type from 'typebox';
import { parseJsonc } from '../jsonc';
import { learnSecretsIn } from '../sensitive-files';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { Store } from '../store/store';
import { requireWritable } from '../tasks/user-files';
import { getProject } from './projects';
import { readProjectSettings, updateProjectSettings } from './settings';
import { widens } from './widening';

const FILE_VERSION = 1;
const FileContent = exactly({
  $schema: Type.Optional(Type.String()),
  version: Type.Optional(Type.Integer({ minimum: FILE_VERSION, maximum: FILE_VERSION })),
  ...projectSettingFields,
});

/** A password in an address, or a literal value for an option or a variable whose name says that it is secret. */
const givenSecret = /:\/\/[^\s/:@]+:[^\s/@]+@|(token|secret|passw(or)?d|api[_-]?key)["']?=["']?[^\s$"']{6}/i;

export function parseProjectFile(text: string): Partial<ProjectSettings> {
  const broken = (cause: string, line: number): ForgeError =>
    new ForgeError('INVALID_INPUT', `The project file cannot be used: ${cause}, in line ${line}.`, {
      detail: `Nothing was changed. Its fields are: version, ${projectSettingNames.join(', ')}.`,
    });
  return parseJsonc(text, FileContent, broken, () => []) as Partial<ProjectSettings>;
}

export async function previewExport(services: Services, tenant: string, projectId: string): Promise<ExportPreview> {
  const { store, supervisor, redactor, policies } = services;
  const [{ path: root, access }, settings, { ripgrepPath }] = await store.transact(
    tenant,
    async (tables) =>
      [
        await getProject(tables, projectId),
        await readProjectSettings(tables, projectId),
        await readSettings(tables),
      ] as const,
  );
  const patterns = pathPatterns(access, policies.baseline(tenant));
  await learnSecretsIn(services, { root, ripgrepPath, patterns });
  const holdsSecret = (value: string): boolean => givenSecret.test(value) || redactor.find(value).length > 0;
  const withheld = projectSettingNames.filter((name) => [settings[name]].flat().some(holdsSecret));
  const shared = Object.entries(settings).filter(([name]) => !withheld.includes(name as ProjectSettingName));
  const text = `${JSON.stringify({ version: FILE_VERSION, ...Object.fromEntries(shared) }, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_PROJECT_FILE_BYTES) throw projectFileTooLarge();
  const file = await supervisor.exec(null).call('readProjectFile', { root });
  const existing = file && { digest: file.digest, isSame: file.text.replaceAll('\r\n', '\n') === text };
  return { path: path.join(root, PROJECT_FILE), text, withheld, existing };
}

export async function exportProject(
  services: Services,
  tenant: string,
  { projectId, replaces }: { projectId: string; replaces: string | null },
): Promise<ExportPreview> {
  const project = await services.store.transact(tenant, (tables) => getProject(tables, projectId));
  requireWritable(project);
  const preview = await previewExport(services, tenant, projectId);
  if (!preview.existing?.isSame)
    await services.supervisor.exec(null).call('writeProjectFile', { root: project.path, text: preview.text, replaces });
  return preview;
}

class Rehearsed extends Error {
  constructor(readonly settings: ProjectSettings) {
    super();
  }
}

/** Makes the changes and takes them back, so that a preview is checked and tidied by the very code that would save it. */
function rehearse(
  store: Store,
  tenant: string,
  projectId: string,
  changes: Partial<ProjectSettings>,
): Promise<ProjectSettings | string> {
  return store
    .transact(tenant, async (tables) =>
      Promise.reject(new Rehearsed(await updateProjectSettings(tables, projectId, changes))),
    )
    .catch((error: unknown) => {
      if (error instanceof Rehearsed) return error.settings;
      if (error instanceof ForgeError && !hasCode(error, 'DATABASE_ERROR')) return error.message;
      throw error;
    });
}

interface ImportRequest {
  projectId: string;
  text?: string;
}

export async function previewImport(
  { store, supervisor }: Services,
  tenant: string,
  { projectId, text }: ImportRequest,
): Promise<ImportPreview | null> {
  const [{ path: root }, saved, { defaultApproval }] = await store.transact(
    tenant,
    async (tables) =>
      [
        await getProject(tables, projectId),
        await readProjectSettings(tables, projectId),
        await readSettings(tables),
      ] as const,
  );
  const content = text ?? (await supervisor.exec(null).call('readProjectFile', { root }))?.text;
  if (content === undefined) return null;
  const wanted = parseProjectFile(content);
  const changes: ImportedChange[] = [];
  for (const name of projectSettingNames) {
    const [from, given] = [saved[name], wanted[name]];
    if (given === undefined || isDeepStrictEqual(from, given)) continue;
    const image = given === 'container' && wanted.containerImage ? { containerImage: wanted.containerImage } : {};
    const outcome = await rehearse(store, tenant, projectId, { ...image, [name]: given });
    const [to, problem] = typeof outcome === 'string' ? [given, outcome] : [outcome[name], null];
    if (!isDeepStrictEqual(from, to))
      changes.push({ name, from, to, problem, widens: widens(name, from, to, defaultApproval) });
  }
  return { digest: hash('sha256', JSON.stringify(changes)), changes };
}

export async function importProject(
  services: Services,
  tenant: string,
  request: ImportRequest & { digest: string; names: ProjectSettingName[] },
): Promise<ProjectSettings> {
  const preview = await previewImport(services, tenant, request);
  if (preview?.digest !== request.digest) {
    throw new ForgeError('PATCH_CONFLICT', 'The file or the settings have changed since you looked at them.', {
      detail: 'Nothing was imported. Look at the changes again.',
      recoverable: true,
    });
  }
  const taken = preview.changes.filter(({ name }) => request.names.includes(name));
  const changes = Object.fromEntries(taken.map(({ name, to }) => [name, to]));
  return services.store.transact(tenant, (tables) => updateProjectSettings(tables, request.projectId, changes));
}

import { open, readdir } from 'node:fs/promises';
import { arch, homedir, platform, release } from 'node:os';
import path from 'node:path';
import type { About, Archive } from '@shared/api/data';
import type { Caller } from '@shared/domain/caller';
import type { ArchiveKind } from '@shared/domain/data-terms';
import { settingEntries } from '@shared/domain/setting-table';
import { logFolder } from '@shared/node/data-folder';
import { readBuildId } from '@shared/node/installation';
import type { ArchiveSource } from '@shared/workers/exec-data';
import { isLocal } from '../models/connection';
import { ifMissing } from '../paths';
import { exportedPlugins } from '../plugins/exported';
import type { Services } from '../services';
import { readSettings } from '../settings';
import { installedFolder } from '../skills/saved';
import { databaseFile } from '../store/database-file';
import { artifactFolder, bareScope } from '../tasks/context';
import { asDataJob, type DataJob } from './job';
import { archiveFile, auditFiles } from './places';

/** 64 KB as base64. */
const CHUNK_BYTES = 48 * 1024;
const DIAGNOSED_TASKS = 100;

export function describeInstallation(): About {
  const { version, builtAt } = readBuildId();
  return {
    version,
    builtAt: new Date(builtAt).toISOString(),
    platform: `${platform()} ${release()} ${arch()}`,
    node: process.versions.node,
    electron: (process.versions.electron as string | undefined) ?? null,
  };
}

const jsonSource = (name: string, value: unknown): ArchiveSource => ({ name, text: JSON.stringify(value, null, 2) });

/** A change lives in git, so each task's latest is written among its artifacts first. Returns the tasks that lack it. */
async function writePatches(
  { store, supervisor, dataFolder }: Services,
  caller: Caller,
  job: DataJob,
): Promise<string[]> {
  const { tenant } = caller.identity;
  const tasks = (await store.transact(tenant, (tables) => tables.tasks.find())).filter((row) => row.patchVersion > 0);
  const lacking: string[] = [];
  job.total = tasks.length;
  for (const { id: taskId, projectId, patchVersion: version, worktree } of tasks) {
    const [project, patch] = await store.transact(
      tenant,
      async ({ projects, patches }) =>
        [await projects.first({ id: projectId }), await patches.first({ taskId, version })] as const,
    );
    if (project && patch?.changes.length) {
      const scope = { ...bareScope(dataFolder, caller, project, taskId), worktree };
      const request = { scope, baseTree: patch.baseTree, tree: patch.tree };
      await supervisor
        .exec(null)
        .call('writePatch', request)
        .catch(() => lacking.push(taskId));
    }
    job.done++;
  }
  return lacking;
}

async function exportSources(services: Services, caller: Caller, job: DataJob): Promise<ArchiveSource[]> {
  const { store, dataFolder } = services;
  const { tenant } = caller.identity;
  const tasksWithoutPatch = await writePatches(services, caller, job);
  const tasks = await store.transact(tenant, (tables) => tables.tasks.find());
  const exportedAt = new Date().toISOString();
  return [
    jsonSource('about.json', { ...describeInstallation(), tenant, exportedAt, tasksWithoutPatch }),
    { name: 'database', database: databaseFile(dataFolder), tenant },
    { name: 'skills', path: installedFolder(dataFolder, tenant) },
    ...(await auditFiles(dataFolder, tenant)).map((file) => ({ name: `audit/${path.basename(file)}`, path: file })),
    ...(await exportedPlugins(services, tenant)),
    ...tasks.map(({ id }) => ({ name: `tasks/${id}`, path: artifactFolder(dataFolder, { tenant, id }) })),
  ];
}

/** Made of chosen fields that hold no free text, so nothing depends on recognising a secret. */
async function diagnosticSources(
  { store, supervisor, dataFolder }: Services,
  tenant: string,
): Promise<ArchiveSource[]> {
  const { settings, profiles, projects, tasks } = await store.transact(tenant, async (tables) => ({
    settings: await readSettings(tables),
    profiles: await tables.modelProfiles.find(),
    projects: await tables.projects.find(),
    tasks: await tables.tasks.find({}, { order: { number: 'DESC' }, take: DIAGNOSED_TASKS }),
  }));
  const shownSettings = settingEntries.map(([name, { kind }]): [string, unknown] => {
    const value = settings[name];
    return [name, kind === 'choice' || kind === 'number' ? value : { isSet: String(value) !== '' }];
  });
  const report = {
    ...describeInstallation(),
    settings: Object.fromEntries(shownSettings),
    workers: supervisor.list().map(({ kind }) => kind),
    models: profiles.map((row) => ({ provider: row.provider, local: isLocal(row), contextWindow: row.contextWindow })),
    projects: projects.map(({ id, trust, inPlace, access: { sandbox }, facts: { fileCount, languages } }) => ({
      ...{ id, trust, inPlace, sandbox, fileCount, languages },
    })),
    tasks: tasks.map(({ id, projectId, mode, status, error, usage, createdAt, updatedAt }) => ({
      ...{ id, projectId, mode, status, errorCode: error?.code ?? null, usage, createdAt, updatedAt },
    })),
  };
  const logs = logFolder(dataFolder);
  const names = await readdir(logs).catch(ifMissing([]));
  // Stack frames name the installation, which is often under the user's name.
  const hides = [homedir(), homedir().replaceAll('\\', '\\\\'), homedir().replaceAll('\\', '/')].filter(
    (home) => home.length > 1,
  );
  const ownLogs = names.filter((name) => /^([\d-]+-)?broker\.log(\.\d+)?$/.test(name));
  return [
    jsonSource('diagnostics.json', report),
    ...ownLogs.map((name) => ({ name: `logs/${name}`, path: path.join(logs, name), hides })),
  ];
}

export function makeArchive(services: Services, caller: Caller, kind: ArchiveKind): Promise<Archive> {
  const { tenant } = caller.identity;
  return asDataJob(tenant, async (job) => {
    const sources = await (kind === 'export'
      ? exportSources(services, caller, job)
      : diagnosticSources(services, tenant));
    const file = (job.archive = archiveFile(services.dataFolder, tenant, kind));
    return { path: file, ...(await services.supervisor.exec(null).call('writeArchive', { file, sources })) };
  });
}

export async function readArchive(file: string, offset: number): Promise<{ data: string; next: number }> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle
    .read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, offset)
    .finally(() => handle.close());
  return { data: buffer.toString('base64', 0, bytesRead), next: offset + bytesRead };
}

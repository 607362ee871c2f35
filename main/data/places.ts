import path from 'node:path';
import type { DataUsage } from '@shared/api/data';
import type { Identity } from '@shared/domain/caller';
import { type ArchiveKind, archiveKinds, type DataPart, dataParts } from '@shared/domain/data-terms';
import { totalBytes } from '@shared/domain/disk-use';
import { logFolder } from '@shared/node/data-folder';
import { taskFolder, tenantFolder } from '@shared/node/tenant-folders';
import { LogFiles } from '../audit/files';
import { rawFolder } from '../models/raw-requests';
import { pluginsFolder } from '../plugins/saved';
import type { Services } from '../services';
import { installedFolder } from '../skills/saved';
import { listBackups } from '../store/backups';
import { databaseFile } from '../store/database-file';
import { indexFolder, worktreesFolder } from '../tasks/context';

export function archiveFile(dataFolder: string, tenant: string, kind: ArchiveKind): string {
  return path.join(tenantFolder(dataFolder, 'archives', tenant), `forgepilot-${kind}.zip`);
}

export async function auditFiles(dataFolder: string, tenant: string): Promise<string[]> {
  return (await new LogFiles(dataFolder, tenant).segments()).map(({ file }) => file);
}

export async function backupFiles(dataFolder: string): Promise<string[]> {
  return (await listBackups(dataFolder)).map(({ file }) => file);
}

/** Goes by what the database names, so files that the user keeps in the folder are neither read nor counted. */
export async function measureData(
  { dataFolder, store, supervisor, terminals }: Services,
  identity: Identity,
): Promise<DataUsage> {
  const { tenant } = identity;
  const [tasks, landings, projects] = await store.transact(
    tenant,
    async (tables) => [await tables.tasks.find(), await tables.landings.find(), await tables.projects.find()] as const,
  );
  const under = (folder: string, rows: { id: string }[]): string[] =>
    rows.map(({ id }) => path.join(dataFolder, folder, id));
  const places: Record<Exclude<DataPart, 'worktrees'>, string[]> = {
    database: ['', '-wal'].map((suffix) => databaseFile(dataFolder) + suffix),
    tasks: [...tasks.map(({ id }) => taskFolder(dataFolder, { tenant, id })), ...under('landings', landings)],
    indexes: projects.map(({ id }) => indexFolder(dataFolder, id)),
    caches: under('projects', projects),
    audit: await auditFiles(dataFolder, tenant),
    backups: await backupFiles(dataFolder),
    other: [
      path.join(logFolder(dataFolder), 'broker.log'),
      rawFolder(dataFolder, tenant),
      installedFolder(dataFolder, tenant),
      pluginsFolder(dataFolder, tenant),
      ...under('terminals', await terminals.list(identity)),
      ...archiveKinds.map((kind) => archiveFile(dataFolder, tenant, kind)),
    ],
  };
  const exec = supervisor.exec(null);
  const measure = async (name: DataPart): Promise<number> =>
    name === 'worktrees'
      ? totalBytes(await exec.call('listWorktrees', { folder: worktreesFolder(dataFolder), tenant }))
      : exec.call('measurePaths', { paths: places[name] });
  const parts = await Promise.all(dataParts.map(async (name) => ({ name, bytes: await measure(name) })));
  return { folder: dataFolder, parts };
}

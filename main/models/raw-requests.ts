// Debug mode's files. The agent writes them; the broker only counts and deletes them.
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { RawRequests } from '@shared/api/models';
import { tenantFolder } from '@shared/node/tenant-folders';
import { ifMissing } from '../paths';
import type { Services } from '../services';
import { readRouting } from './routing-settings';

/** A body can be half a megabyte, and debug mode is easily left on. */
export const MAX_RAW_REQUESTS = 500;

export function rawFolder(dataFolder: string, tenant: string): string {
  return tenantFolder(dataFolder, 'raw-requests', tenant);
}

export function rawPath(dataFolder: string, tenant: string, rawFile: string): string {
  return path.join(rawFolder(dataFolder, tenant), path.basename(rawFile));
}

export async function openRawFolder(dataFolder: string, tenant: string): Promise<string> {
  const folder = rawFolder(dataFolder, tenant);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(ifMissing([]));
}

export async function describeRawRequests({ store, dataFolder }: Services, tenant: string): Promise<RawRequests> {
  const folder = rawFolder(dataFolder, tenant);
  return { debug: (await store.transact(tenant, readRouting)).debug, folder, files: (await namesIn(folder)).length };
}

/** The folder stays, because a turn under way may write to it. */
export async function deleteRawRequests(dataFolder: string, tenant: string): Promise<void> {
  const folder = rawFolder(dataFolder, tenant);
  for (const name of await namesIn(folder)) await rm(path.join(folder, name), { force: true, recursive: true });
}

import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { DEFAULT_TENANT } from '../domain/tenant';

/**
 * Different for any two tenants, also where folders ignore letter case or lose a dot at their end. No tenant's name
 * holds a "+".
 */
export function folderNameOf(tenant: string): string {
  return tenant.replace(/[A-Z]/g, (letter) => `+${letter.toLowerCase()}`).replace(/\.$/, '.+');
}

/** A tenant's folder in one part of the data folder. One that is spelt exactly as the tenant is stays in use. */
export function tenantFolder(dataFolder: string, part: string, tenant: string): string {
  const parent = path.join(dataFolder, part);
  const name = folderNameOf(tenant);
  const isSpeltOut = name !== tenant && existsSync(parent) && readdirSync(parent).includes(tenant);
  return path.join(parent, isSpeltOut ? tenant : name);
}

/** `HOME` for all that runs under one of the tenant's stored tokens. */
export function tenantHome(dataFolder: string, tenant: string): string {
  return path.join(dataFolder, 'tenant-data', folderNameOf(tenant), 'home');
}

/** A task's journal, artifacts and assets. Earlier releases kept every tenant's where the default tenant's are. */
export function taskFolder(dataFolder: string, { tenant, id }: { tenant: string; id: string }): string {
  const common = path.join(dataFolder, 'tasks', id);
  if (tenant === DEFAULT_TENANT || existsSync(common)) return common;
  return path.join(dataFolder, 'tenant-data', folderNameOf(tenant), 'tasks', id);
}

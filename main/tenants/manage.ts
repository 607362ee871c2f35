import { mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import { DEFAULT_TENANT, type Tenant } from '@shared/domain/tenant';
import { ForgeError } from '@shared/errors';
import { tenantHome } from '@shared/node/tenant-folders';
import type { Params } from '@shared/rpc/peer';
import type { Services } from '../services';
import { updateSettings } from '../settings';
import type { TenantRegistry } from './registry';
import { checkedRoot, requireApart } from './roots';

export function getTenant(tenants: TenantRegistry, name: string): Tenant {
  const tenant = tenants.find(name);
  if (tenant) return tenant;
  throw new ForgeError('INVALID_INPUT', `There is no tenant "${name}".`, {
    detail: 'Add it with "forgepilot tenants add".',
  });
}

/** Windows gives no folder such a name, whatever follows a dot. */
const deviceName = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/;

function requireNewName(tenants: TenantRegistry, name: string): void {
  const lower = name.toLowerCase();
  // What its members configured would run in the owner's own window, with the owner's reach.
  if (lower === DEFAULT_TENANT) {
    throw new ForgeError('INVALID_INPUT', `The tenant "${DEFAULT_TENANT}" is your own, and cannot be shared.`, {
      detail: 'Choose another name for the tenant.',
    });
  }
  if (deviceName.test(lower)) {
    throw new ForgeError('INVALID_INPUT', `"${name}" is the name of a device on Windows.`, {
      detail: 'Choose another name for the tenant.',
    });
  }
  const twin = tenants.list().find((other) => other.name.toLowerCase() === lower);
  if (twin) throw new ForgeError('INVALID_INPUT', `There is a tenant "${twin.name}" already.`);
}

export async function addTenant(
  { tenants, dataFolder }: Services,
  { name, roots: given = [], unconfined = false }: Params<BrokerProtocol, 'tenants.add'>,
): Promise<Tenant> {
  const roots = [...new Set(await Promise.all(given.map((root) => checkedRoot(dataFolder, root))))];
  const added = await tenants.putTenant(name, () => {
    const tenant = { name, roots, unconfined, createdAt: new Date().toISOString() };
    requireNewName(tenants, name);
    requireApart(tenant, tenants.list());
    return tenant;
  });
  await mkdir(tenantHome(dataFolder, name), { recursive: true, mode: 0o700 });
  return added;
}

/** A root whose folder is gone can be removed too. */
async function findRoot({ name, roots }: Tenant, given: string): Promise<string> {
  const spellings = [path.resolve(given), await realpath(given).catch(() => null)];
  const root = roots.find((known) => spellings.includes(known));
  if (root) return root;
  throw new ForgeError('INVALID_INPUT', `${given} is not a root of the tenant ${name}.`);
}

export async function updateTenant(
  { tenants, store, dataFolder }: Services,
  { name, addRoots = [], removeRoots = [], unconfined }: Params<BrokerProtocol, 'tenants.update'>,
): Promise<Tenant> {
  const before = getTenant(tenants, name);
  const added = await Promise.all(addRoots.map((root) => checkedRoot(dataFolder, root)));
  const removed = await Promise.all(removeRoots.map((root) => findRoot(before, root)));
  const updated = await tenants.putTenant(name, () => {
    const former = getTenant(tenants, name);
    const roots = [...new Set([...former.roots.filter((root) => !removed.includes(root)), ...added])];
    const tenant = { ...former, roots, unconfined: unconfined ?? former.unconfined };
    requireApart(tenant, tenants.list());
    return tenant;
  });
  // All else that the grant allowed is refused when it is to run. This program is started for no caller in particular.
  if (unconfined === false) await store.transact(name, (tables) => updateSettings(tables, { ripgrepPath: '' }));
  return updated;
}

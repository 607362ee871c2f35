import type { ProjectAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import { defaultSettings, type Settings } from '@shared/domain/settings';
import { writeValue } from './store/saved-values';
import type { Store, Tables } from './store/store';

export async function readSettings({ settings }: Tables): Promise<Settings> {
  const saved = (await settings.find()).filter(({ name }) => Object.hasOwn(defaultSettings, name));
  return { ...defaultSettings, ...Object.fromEntries(saved.map(({ name, value }) => [name, value])) };
}

export async function updateSettings(tables: Tables, changes: Partial<Settings>): Promise<Settings> {
  for (const [name, value] of Object.entries(changes)) if (value !== undefined) await writeValue(tables, name, value);
  return readSettings(tables);
}

export async function isOffline(store: Store, { offline, identity }: Caller): Promise<boolean> {
  return offline || (await store.transact(identity.tenant, readSettings)).offline === 'on';
}

/** Whether a project's commands and tools are kept from the network, whatever is approved. */
export async function isNetworkClosed(store: Store, caller: Caller, { network }: ProjectAccess): Promise<boolean> {
  if (caller.offline || network === 'off') return true;
  const { offline, networkTools } = await store.transact(caller.identity.tenant, readSettings);
  return offline === 'on' || networkTools === 'refuse';
}

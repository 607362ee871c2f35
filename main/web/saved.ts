import type { SearchProvider } from '@shared/domain/web-terms';
import type { Tables } from '../store/store';

const ROW_NAME = 'webSetup';

export interface SavedSearch {
  provider: SearchProvider;
  url: string;
  /** At most one of these two. The key itself is never stored. */
  keychainAccount?: string;
  keyVariable?: string;
}

export interface WebSetup {
  search: SavedSearch | null;
  privateHosts: string[];
}

export async function readWebSetup({ settings }: Tables): Promise<WebSetup> {
  return ((await settings.first({ name: ROW_NAME }))?.value ?? { search: null, privateHosts: [] }) as WebSetup;
}

export async function writeWebSetup({ settings }: Tables, setup: WebSetup): Promise<void> {
  await settings.delete({ name: ROW_NAME });
  await settings.insert({ name: ROW_NAME, value: setup });
}

export function webAccounts({ search }: WebSetup): string[] {
  return search?.keychainAccount ? [search.keychainAccount] : [];
}

import type { SearchProvider } from '@shared/domain/web-terms';
import { readValue, writeValue } from '../store/saved-values';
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

export function readWebSetup(tables: Tables): Promise<WebSetup> {
  return readValue<WebSetup>(tables, ROW_NAME, { search: null, privateHosts: [] });
}

export function writeWebSetup(tables: Tables, setup: WebSetup): Promise<void> {
  return writeValue(tables, ROW_NAME, setup);
}

export function webAccounts({ search }: WebSetup): string[] {
  return search?.keychainAccount ? [search.keychainAccount] : [];
}

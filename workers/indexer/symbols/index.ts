// SKELETON
import type { Definition, Outline } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';

/** Best first: the exact name, then another case, then names that begin with or hold the query. */
export function findSymbols(_view: View, _query: string, _limit: number): Promise<Definition[]> {
  return Promise.resolve([]);
}

/** The files that define exactly this name. Quick enough to ask for each name in a request. */
export function findDefinitions(_view: View, _name: string, _limit: number): Promise<Definition[]> {
  return Promise.resolve([]);
}

/** From the store, or parsed now and cached. Empty for a file of no known language. */
export function outlineOf(_view: View, _file: FileEntry): Promise<Omit<Outline, 'truncated'>> {
  return Promise.resolve({ symbols: [], imports: [] });
}

/** One page of an outline. */
export async function outlinePage(view: View, file: FileEntry, _offset: number): Promise<Outline> {
  return { ...(await outlineOf(view, file)), truncated: false };
}

import fs from 'node:fs/promises';
import path from 'node:path';
import { type Entry, foldersAbove, readEntry, statOf } from '../files/entry';

type Leaving = Pick<Set<string>, 'has'>;

async function holdsOnly(root: string, folder: string, leaving: Leaving): Promise<boolean> {
  const entries = await fs.readdir(path.join(root, folder), { withFileTypes: true });
  for (const entry of entries) {
    const inside = `${folder}/${entry.name}`;
    if (!(entry.isDirectory() ? await holdsOnly(root, inside, leaving) : leaving.has(inside))) return false;
  }
  return entries.length > 0;
}

/**
 * What is at a path once the `leaving` files are gone. It is blocked by a folder in its place, or by a file or a link
 * in the place of one of its folders: a link is never followed, wherever it leads.
 */
export async function readPlace(
  root: string,
  file: string,
  leaving: Leaving = new Set(),
): Promise<Entry | null | 'blocked'> {
  for (const folder of foldersAbove(file)) {
    const stats = await statOf(path.join(root, folder));
    if (!stats) return null;
    if (!stats.isDirectory()) return leaving.has(folder) ? null : 'blocked';
  }
  const stats = await statOf(path.join(root, file));
  if (!stats) return null;
  if (stats.isDirectory()) return (await holdsOnly(root, file, leaving)) ? null : 'blocked';
  return (await readEntry(path.join(root, file))) ?? 'blocked';
}

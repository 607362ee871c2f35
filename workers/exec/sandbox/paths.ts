import fs from 'node:fs/promises';
import path from 'node:path';

export function isWithin(folder: string, file: string): boolean {
  return path.join(file, path.sep).startsWith(path.join(folder, path.sep));
}

/** Null where it does not exist, or cannot be looked at. */
export function realPath(file: string): Promise<string | null> {
  return fs.realpath(file).catch(() => null);
}

export async function realPaths(files: string[]): Promise<string[]> {
  return [...new Set(await Promise.all(files.map(realPath)))].filter((file) => file !== null);
}

// Tools such as tsx need Unix sockets, so Linux commands may open them. A read-only mount does not stop a connection,
// and behind the session bus or Docker's socket lies all that the user can do. So the host's sockets are hidden.
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isWithin, realPath, realPaths } from './paths';

/** Where sockets come and go. A command gets empty ones of its own. */
export function socketFolders(): Promise<string[]> {
  return realPaths(['/tmp', '/var/tmp', '/run', tmpdir()]);
}

export async function findSockets(): Promise<string[]> {
  const table = await fs.readFile('/proc/net/unix', 'utf8');
  const files = await realPaths([...new Set(table.match(/(?<=\d )\/.*$/gm))]);
  const kinds = await Promise.all(files.map((file) => fs.stat(file).catch(() => null)));
  return files.filter((_, index) => kinds[index]?.isSocket());
}

/**
 * Finds what the user's variables name inside the emptied folders, such as a toolchain on `PATH`. The variables come
 * back with real paths, because version managers keep only links there.
 */
export async function findNeededIn(
  folders: string[],
  given: Record<string, string>,
): Promise<{ env: Record<string, string>; needed: string[] }> {
  const isInside = (file: string): boolean =>
    path.isAbsolute(file) &&
    folders.some((folder) => isWithin(folder, file)) &&
    !folders.some((folder) => isWithin(file, folder));
  const needed: string[] = [];
  async function follow(entry: string): Promise<string> {
    const real = isInside(entry) && (await realPath(entry));
    if (!real) return entry;
    needed.push(real, ...(path.basename(real) === 'bin' ? [path.dirname(real)] : []));
    return real;
  }
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!/^(TMPDIR|TE?MP)$/.test(name)) env[name] = (await Promise.all(value.split(':').map(follow))).join(':');
  }
  return { env, needed: needed.filter(isInside) };
}

import { readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import { ForgeError, hasCode } from '@shared/errors';
import type { Result } from '@shared/rpc/peer';

/** Keeps a listing within a page. The picker also takes a typed path, so nothing is out of reach. */
const MAX_FOLDERS_LISTED = 500;

/** The real path of a folder that a user named. */
export async function findFolder(given: string): Promise<string> {
  const folder = /^~($|[/\\])/.test(given) ? path.join(homedir(), given.slice(1)) : given;
  if (!path.isAbsolute(folder) || folder.includes('\0')) {
    throw new ForgeError('INVALID_INPUT', `"${given}" is not a full path.`, {
      detail: 'Give the whole path of the folder, or one that begins with ~.',
    });
  }
  const notFound = (message: string, detail: string): ForgeError =>
    new ForgeError('PROJECT_NOT_FOUND', message, { detail, recoverable: true, context: { path: folder } });
  const real = await realpath(folder).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
    throw notFound(`The folder ${folder} does not exist.`, 'Check its spelling, and whether it was moved.');
  });
  if (!(await stat(real)).isDirectory()) {
    throw notFound(`${folder} is a file, not a folder.`, `Open the folder that holds it: ${path.dirname(folder)}`);
  }
  return real;
}

export async function browseFolder(given = homedir()): Promise<Result<BrokerProtocol, 'projects.browse'>> {
  const folder = await findFolder(given);
  const entries = (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || entry.isSymbolicLink()))
    .sort((a, b) => a.name.localeCompare(b.name));
  const folders = await Promise.all(
    entries.slice(0, MAX_FOLDERS_LISTED).map(async ({ name }) => {
      const entryPath = path.join(folder, name);
      const target = await stat(entryPath).catch(() => null);
      return target?.isDirectory() ? [{ name, path: entryPath }] : [];
    }),
  );
  const parent = path.dirname(folder);
  return {
    path: folder,
    parent: parent === folder ? null : parent,
    folders: folders.flat(),
    truncated: entries.length > MAX_FOLDERS_LISTED,
  };
}

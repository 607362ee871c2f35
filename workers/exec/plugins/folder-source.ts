import { constants } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { PluginSource } from '@shared/domain/plugin';
import { MAX_PLUGIN_FILES } from '@shared/domain/plugin-terms';
import { ForgeError } from '@shared/errors';
import { isWithin } from '../sandbox/paths';
import { leavingLink, requireWithinLimits, type SourceFile } from './tree';

/** Folders count too, so that a tree of empty ones is refused as quickly. */
const MAX_ENTRIES = 2 * MAX_PLUGIN_FILES;

export async function findFolder({ location, subfolder = '.' }: PluginSource): Promise<string> {
  const given = path.join(location, subfolder);
  if (!(await fs.stat(given).catch(() => null))?.isDirectory()) {
    throw new ForgeError('INVALID_INPUT', `There is no plugin folder ${given}.`, {
      detail: 'Give the folder that holds the plugin, or a git URL.',
    });
  }
  const folder = await fs.realpath(given);
  if (!isWithin(await fs.realpath(location), folder)) throw leavingLink(subfolder);
  return folder;
}

/** No link is followed. A repository's own ".git" is no part of a plugin. */
export async function listFolder(root: string): Promise<SourceFile[]> {
  const [files, folders]: [SourceFile[], string[]] = [[], ['']];
  let [bytes, entries] = [0, 0];
  for (const folder of folders) {
    for (const name of await fs.readdir(path.join(root, folder))) {
      if (name === '.git') continue;
      const [relative, absolute] = [path.posix.join(folder, name), path.join(root, folder, name)];
      const stats = await fs.lstat(absolute);
      if (stats.isDirectory()) folders.push(relative);
      else if (stats.isSymbolicLink())
        files.push({ path: relative, kind: 'link', bytes: stats.size, read: () => fs.readlink(absolute, 'buffer') });
      else if (stats.isFile()) {
        const read = (): Promise<Buffer> => fs.readFile(absolute, { flag: constants.O_RDONLY | constants.O_NOFOLLOW });
        files.push({ path: relative, kind: stats.mode & 0o100 ? 'executable' : 'file', bytes: stats.size, read });
        bytes += stats.size;
      } else throw new ForgeError('INVALID_INPUT', `${relative} is neither a file, a folder nor a link.`);
      requireWithinLimits(++entries > MAX_ENTRIES ? entries : files.length, bytes);
    }
  }
  return files;
}

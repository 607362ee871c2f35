import { lstatSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { removeFolder } from './folders';

interface Kept {
  /** Paths from the top, with `/`. */
  files: string[];
  /** Folders that are kept without a look inside. */
  whole: string[];
  /** A folder with another mode has been tampered with, which git would not put right. */
  folderMode: number;
}

/** Removes all else below `top`. `git clean` would leave pipes, sockets, `.git` folders and what is in submodules. */
export async function sweep(top: string, { files, whole, folderMode }: Kept): Promise<void> {
  const [keptFiles, keptWhole, keptFolders] = [new Set(files), new Set(whole), new Set<string>()];
  for (const file of [...files, ...whole]) {
    let folder = path.posix.dirname(file);
    for (; !keptFolders.has(folder); folder = path.posix.dirname(folder)) keptFolders.add(folder);
  }

  async function sweepFolder(prefix: string): Promise<void> {
    const folder = path.join(top, prefix);
    const inner: string[] = [];
    for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
      const name = prefix + entry.name;
      if ((entry.isFile() || entry.isSymbolicLink()) && keptFiles.has(name)) continue;
      // A name that is not UTF-8 cannot be reached this way. Then this throws, and the slot is not reused.
      const { mode } = lstatSync(path.join(folder, entry.name));
      if (mode === folderMode && keptWhole.has(name)) continue;
      if (mode === folderMode && keptFolders.has(name)) inner.push(`${name}/`);
      else await removeFolder(path.join(folder, entry.name));
    }
    for (const next of inner) await sweepFolder(next);
  }

  await fs.chmod(top, folderMode);
  await sweepFolder('');
}

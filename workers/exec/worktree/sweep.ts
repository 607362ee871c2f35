import { lstatSync, readdirSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { removeFolder } from './folders';

interface Kept {
  /** Paths from the top, with `/`. */
  files: string[];
  /** Folders that are kept without a look inside. */
  whole: string[];
  /** A folder with another mode has been tampered with, which git would not put right. */
  folderMode: number;
}

function parentOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), 0));
}

/** Removes all else below `top`. `git clean` would leave pipes, sockets, `.git` folders and what is in submodules. */
export async function sweep(top: string, { files, whole, folderMode }: Kept): Promise<void> {
  const [keptFiles, keptWhole, keptFolders] = [new Set(files), new Set(whole), new Set<string>()];
  for (const file of [...files, ...whole]) {
    for (let folder = parentOf(file); !keptFolders.has(folder); folder = parentOf(folder)) keptFolders.add(folder);
  }

  async function sweepFolder(prefix: string): Promise<void> {
    const folder = path.join(top, prefix);
    const inner: string[] = [];
    // Sending each read to a thread would cost more than the read.
    await setImmediate();
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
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

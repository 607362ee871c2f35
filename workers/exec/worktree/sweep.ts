import { lstatSync, readdirSync, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { FOLDER_MODE, SUBMODULE_MODE, type TreeItem } from '../repository/trees';
import { removeFolder } from './folders';

/** A folder's change time moves when it gains or loses an entry, and no program can set it. */
type Stamp = Pick<Stats, 'ino' | 'ctimeMs'>;
type FolderStamps = Map<string, Stamp>;

interface Kept {
  /** Paths from the top, with `/`. */
  files: string[];
  /** Folders that are kept without a look inside. */
  whole: string[];
  /** A folder with another mode has been tampered with, which git would not put right. */
  folderMode: number;
  /** From when the folders held nothing else. */
  stamps: FolderStamps;
}

interface Contents {
  files: string[];
  folders: string[];
}

function parentOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), 0));
}

/** Notes how the folders of a fresh checkout stand, so that a sweep need not read those that stay so. */
export async function saveStamps(file: string, top: string, items: TreeItem[]): Promise<void> {
  // Only reading the folder above a submodule leads to what has been put into it.
  const aboveSubmodules = new Set(items.flatMap((item) => (item.mode === SUBMODULE_MODE ? parentOf(item.path) : [])));
  const stamps = items.flatMap(({ path: folder, mode }) => {
    if (mode !== FOLDER_MODE || aboveSubmodules.has(folder)) return [];
    const stats = lstatSync(path.join(top, folder), { throwIfNoEntry: false });
    return stats ? [[folder, { ino: stats.ino, ctimeMs: stats.ctimeMs }]] : [];
  });
  await fs.writeFile(file, JSON.stringify(stamps));
}

/** Without them, every folder is read. They are good for one sweep. */
export async function takeStamps(file: string): Promise<FolderStamps> {
  try {
    const [text, { mtimeMs: savedAt }] = await Promise.all([fs.readFile(file, 'utf8'), fs.stat(file)]);
    // A coarse clock gives a change that follows at once the same time.
    return new Map((JSON.parse(text) as [string, Stamp][]).filter(([, { ctimeMs }]) => ctimeMs < savedAt));
  } catch {
    return new Map();
  } finally {
    await fs.rm(file, { force: true });
  }
}

function groupByFolder({ files, whole }: Kept): Map<string, Contents> {
  const groups = new Map<string, Contents>([['', { files: [], folders: [] }]]);
  function contentsOf(folder: string): Contents {
    let contents = groups.get(folder);
    if (!contents) {
      groups.set(folder, (contents = { files: [], folders: [] }));
      contentsOf(parentOf(folder)).folders.push(folder);
    }
    return contents;
  }
  for (const file of files) contentsOf(parentOf(file)).files.push(file);
  whole.forEach(contentsOf);
  return groups;
}

/** Removes all else below `top`. `git clean` would leave pipes, sockets, `.git` folders and what is in submodules. */
export async function sweep(top: string, kept: Kept): Promise<void> {
  const [groups, keptWhole] = [groupByFolder(kept), new Set(kept.whole)];

  function findAllButKeptFiles(folder: string, { files }: Contents): string[] {
    const keptFiles = new Set(files);
    return readdirSync(path.join(top, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = folder ? `${folder}/${entry.name}` : entry.name;
      return (entry.isFile() || entry.isSymbolicLink()) && keptFiles.has(name) ? [] : name;
    });
  }

  async function sweepFolder(folder: string, contents: Contents, stats?: Stats): Promise<void> {
    const stamp = kept.stamps.get(folder);
    const isUnchanged = stamp !== undefined && stamp.ino === stats?.ino && stamp.ctimeMs === stats.ctimeMs;
    // Sending each read to a thread would cost more than the read.
    if (!isUnchanged) await setImmediate();
    for (const name of isUnchanged ? contents.folders : findAllButKeptFiles(folder, contents)) {
      // A name that is not UTF-8 cannot be reached this way. Then this throws, and the slot is not reused.
      const [inner, innerStats] = [groups.get(name), lstatSync(path.join(top, name))];
      if (!inner || innerStats.mode !== kept.folderMode) await removeFolder(path.join(top, name));
      else if (!keptWhole.has(name)) await sweepFolder(name, inner, innerStats);
    }
  }

  await fs.chmod(top, kept.folderMode);
  await sweepFolder('', groups.get('') as Contents);
}

// Whether an installed plugin's code is still what the user agreed to.
import fs from 'node:fs/promises';
import path from 'node:path';
import { scriptName } from '@shared/domain/hook-scripts';
import { ForgeError } from '@shared/errors';
import { copyLayout } from '@shared/workers/exec-plugins';
import { indexed, type IndexedFile } from './tree';

/** Each file's stamp when it was last found intact, so that a hook's run does not read the whole plugin. */
const stamps = new Map<string, string>();

/** Servers keep data, caches and lock files beside their code, so those may change. */
const isCode = ({ path, kind }: IndexedFile): boolean => kind !== 'file' || scriptName.test(path);

async function isIntact(root: string, file: IndexedFile): Promise<boolean> {
  const absolute = path.join(root, file.path);
  const stats = await fs.lstat(absolute).catch(() => null);
  if (!stats || !(file.kind === 'link' ? stats.isSymbolicLink() : stats.isFile() && stats.size === file.bytes))
    return false;
  const stamp = `${stats.ino} ${stats.ctimeMs}`;
  if (stamps.get(absolute) === stamp) return true;
  const content = await (file.kind === 'link' ? fs.readlink(absolute, 'buffer') : fs.readFile(absolute));
  if (indexed(file, content).digest !== file.digest) return false;
  stamps.set(absolute, stamp);
  return true;
}

export async function findAltered(copy: string, index: IndexedFile[]): Promise<Set<string>> {
  const altered = new Set<string>();
  for (const file of index.filter(isCode))
    if (!(await isIntact(path.join(copy, copyLayout.root), file))) altered.add(file.path);
  return altered;
}

export async function requireIntact(copy: string): Promise<null> {
  const text = await fs.readFile(path.join(copy, copyLayout.index), 'utf8').catch(() => null);
  const [file] = text === null ? [copyLayout.index] : await findAltered(copy, JSON.parse(text) as IndexedFile[]);
  if (file === undefined) return null;
  // The remedy is in the message, which is all that is shown of a hook or a server that does not start.
  throw new ForgeError(
    'PROCESS_START_FAILED',
    `The plugin's file ${file} has changed since it was installed. Update the plugin to put it back.`,
  );
}

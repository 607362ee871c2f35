import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import {
  decodeProjectFile,
  MAX_PROJECT_FILE_BYTES,
  PROJECT_FILE,
  projectFileTooLarge,
} from '@shared/domain/project-file';
import { ForgeError } from '@shared/errors';
import type { ProjectFile } from '@shared/workers/exec-data';
import writeFileAtomic from 'write-file-atomic';
import { statOf } from '../files/entry';

/** A repository could otherwise have any file of the user's read or overwritten under this name. */
async function locate(root: string): Promise<string> {
  const file = path.join(root, PROJECT_FILE);
  const [folder, own] = [await statOf(path.dirname(file)), await statOf(file)];
  if (folder?.isDirectory() !== false && own?.isFile() !== false) return file;
  throw new ForgeError('SYMLINK_ESCAPE_DETECTED', `${PROJECT_FILE} is not an ordinary file in an ordinary folder.`, {
    detail: 'Remove the link, or whatever else has that name.',
  });
}

export async function readProjectFile(root: string): Promise<ProjectFile | null> {
  const file = await locate(root);
  const stats = await statOf(file);
  if (!stats) return null;
  if (stats.size > MAX_PROJECT_FILE_BYTES) throw projectFileTooLarge();
  const bytes = await fs.readFile(file);
  return { text: decodeProjectFile(bytes), digest: hash('sha256', bytes) };
}

export async function writeProjectFile(root: string, text: string, replaces: string | null): Promise<null> {
  if (((await readProjectFile(root))?.digest ?? null) !== replaces) {
    throw new ForgeError('PATCH_CONFLICT', `${PROJECT_FILE} is not as you last saw it, so it was left alone.`, {
      detail: 'Look at it again, then export.',
      recoverable: true,
    });
  }
  const file = await locate(root);
  if (!(await statOf(path.dirname(file)))) await fs.mkdir(path.dirname(file));
  await writeFileAtomic(file, text);
  return null;
}

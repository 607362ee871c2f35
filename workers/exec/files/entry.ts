import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@shared/errors';
import { whileBusy } from './busy';

/** A file or a link, as it is on disk. A link's bytes are its target. */
export interface Entry {
  kind: 'file' | 'link';
  bytes: Buffer;
  /** The permission bits. */
  mode: number;
}

/**
 * Fixed names, so that whoever recovers from a crash knows what to remove. Applies take turns, and so do a task's edits,
 * but a task that works in place can edit a folder while another is applied to it.
 */
export const temporaryNames = {
  apply: '.forgepilot-write.tmp',
  edit: '.forgepilot-edit.tmp',
  save: '.forgepilot-save.tmp',
} as const;

const NEW_FILE_MODE = 0o666;
/** As far as git looks, so that we call the same files binary. */
export const SNIFFED_BYTES = 8000;

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0);
}

export async function unlessMissing<Value>(attempt: Promise<Value>): Promise<Value | null> {
  try {
    return await attempt;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
    throw error;
  }
}

/** Does not follow a link. */
export function statOf(file: string): Promise<Stats | null> {
  return unlessMissing(fs.lstat(file));
}

/** Null where there is neither a file nor a link. */
export async function readEntry(file: string): Promise<Entry | null> {
  const stats = await statOf(file);
  if (stats?.isSymbolicLink()) return { kind: 'link', bytes: await fs.readlink(file, 'buffer'), mode: 0 };
  return stats?.isFile() ? { kind: 'file', bytes: await fs.readFile(file), mode: stats.mode & 0o7777 } : null;
}

export function sameContent(one: Entry | null, other: Entry | null): boolean {
  return one && other ? one.kind === other.kind && one.bytes.equals(other.bytes) : one === other;
}

/**
 * Replaces what is at the path in one step, and never writes through a link. Without a mode, the umask decides.
 * `lastCheck` comes just before that step, and prevents it by throwing.
 */
export async function writeEntry(
  file: string,
  entry: Omit<Entry, 'mode'> & { mode?: number },
  writer: keyof typeof temporaryNames = 'edit',
  lastCheck?: () => Promise<void>,
): Promise<void> {
  const temporary = path.join(path.dirname(file), temporaryNames[writer]);
  await fs.mkdir(path.dirname(file), { recursive: true });
  await fs.rm(temporary, { force: true });
  try {
    if (entry.kind === 'link') await fs.symlink(entry.bytes, temporary);
    else {
      await fs.writeFile(temporary, entry.bytes, { flag: 'wx', mode: entry.mode ?? NEW_FILE_MODE, flush: true });
      const former = await statOf(file);
      // Only some users may give a file away; for the others it becomes theirs, as with any editor.
      if (former) await fs.chown(temporary, former.uid, former.gid).catch(() => {});
      if (entry.mode !== undefined) await fs.chmod(temporary, entry.mode);
    }
    await whileBusy(async () => {
      await lastCheck?.();
      await fs.rename(temporary, file);
    });
  } catch (error) {
    await fs.rm(temporary, { force: true });
    throw error;
  }
}

/** The folders above a `/` path, outermost first. */
export function foldersAbove(relative: string): string[] {
  const names = relative.split('/');
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join('/'));
}

/** Removes those of the folders that are empty, innermost first. */
export async function removeEmptyFolders(root: string, folders: string[]): Promise<void> {
  for (const folder of [...new Set(folders)].sort((one, other) => other.length - one.length)) {
    await fs.rmdir(path.join(root, folder)).catch(() => {});
  }
}

import { lstatSync, type Stats } from 'node:fs';
import type { Omission } from '@shared/domain/project-index';

/** Larger files are data or generated, and would swamp every search. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** A write within this time of the last can leave a file's times as they were. */
export const CLOCK_TICK_MS = 20;

/** What the index knows of a file at one time. It never changes, so it can be the key of a cache. */
export interface FileEntry {
  /** From the project's folder, with `/`. */
  readonly path: string;
  readonly size: number;
  readonly modifiedAt: number;
  readonly changedAt: number;
  readonly inode: number;
  /** A binary file is known as such only once it has been indexed. */
  readonly omitted: Omission | null;
  /** Its id as a git blob; null until it has been indexed, and for an omitted file. */
  readonly hash: string | null;
  /** The id that it would have with LF for CRLF, if it has any CRLF. */
  readonly lfHash: string | null;
  /** How many words it has; 0 until it has been indexed. */
  readonly words: number;
}

export function isPending({ omitted, hash }: FileEntry): boolean {
  return omitted === null && hash === null;
}

export function byPath(one: FileEntry, other: FileEntry): number {
  return one.path < other.path ? -1 : 1;
}

export function totalBytes(files: Iterable<FileEntry>): number {
  let bytes = 0;
  for (const { size } of files) bytes += size;
  return bytes;
}

export function entryOf(path: string, stats: Stats, omitted: Omission | null): FileEntry {
  const { size, mtimeMs: modifiedAt, ctimeMs: changedAt, ino: inode } = stats;
  return { path, size, modifiedAt, changedAt, inode, omitted, hash: null, lfHash: null, words: 0 };
}

/** Null where there is no file or link now. */
export function lookAt(root: string, path: string, isSensitive: boolean): FileEntry | null {
  try {
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (!stats?.isFile())
      return stats?.isSymbolicLink() ? entryOf(path, stats, isSensitive ? 'sensitive' : 'link') : null;
    return entryOf(path, stats, isSensitive ? 'sensitive' : stats.size > MAX_FILE_BYTES ? 'large' : null);
  } catch {
    return null;
  }
}

export function isUnchanged(known: FileEntry, seen: FileEntry): boolean {
  return (
    known.changedAt === seen.changedAt &&
    known.modifiedAt === seen.modifiedAt &&
    known.size === seen.size &&
    known.inode === seen.inode &&
    (known.omitted === 'sensitive') === (seen.omitted === 'sensitive')
  );
}

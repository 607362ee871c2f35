import { setImmediate } from 'node:timers/promises';
import { pathRules } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import type { IndexedProject } from '@shared/workers/indexer';
import { byPath, type FileEntry, isPending } from './entry';

/** About ten milliseconds of looking at files. */
const FILES_BETWEEN_PAUSES = 1000;

/** The files of a folder, as they were last seen. */
export class FileSet {
  /** Those that the index does not have yet. Queries read them. */
  readonly pending = new Set<FileEntry>();
  /** False where the folder has more files than are taken. */
  isComplete = true;
  private readonly entries = new Map<string, FileEntry>();
  private sorted: FileEntry[] | null = null;

  constructor(readonly root: string) {}

  /** By path. It is the same array until a file changes. */
  get all(): readonly FileEntry[] {
    return (this.sorted ??= [...this.entries.values()].sort(byPath));
  }

  get(path: string): FileEntry | undefined {
    return this.entries.get(path);
  }

  /** `folder` ends in `/`. */
  below(folder: string): FileEntry[] {
    const { all } = this;
    function firstFrom(path: string): number {
      let [low, high] = [0, all.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((all[middle] as FileEntry).path < path) low = middle + 1;
        else high = middle;
      }
      return low;
    }
    // "0" follows "/".
    return all.slice(firstFrom(folder), firstFrom(`${folder.slice(0, -1)}0`));
  }

  holds(entry: FileEntry): boolean {
    return this.entries.get(entry.path) === entry;
  }

  /** Null removes the file. */
  set(path: string, entry: FileEntry | null): void {
    const former = this.entries.get(path) ?? null;
    if (former === entry) return;
    if (former) this.pending.delete(former);
    if (entry) this.entries.set(path, entry);
    else this.entries.delete(path);
    if (entry && isPending(entry)) this.pending.add(entry);
    this.sorted = null;
  }

  get paths(): string[] {
    return [...this.entries.keys()];
  }

  /** Queries are answered in between. */
  async setEach(paths: string[], entryFor: (path: string) => FileEntry | null): Promise<void> {
    for (let start = 0; start < paths.length; start += FILES_BETWEEN_PAUSES) {
      if (start > 0) await setImmediate();
      for (const path of paths.slice(start, start + FILES_BETWEEN_PAUSES)) this.set(path, entryFor(path));
    }
  }
}

export function sensitivePaths({ sensitive }: IndexedProject): (path: string) => boolean {
  return pathRules({ ...noPatterns, sensitive }).isSensitive;
}

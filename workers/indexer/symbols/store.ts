// SKELETON
import type { Progress } from '@shared/domain/project-index';
import type { FileEntry } from '../catalog/entry';

/** The symbols of indexed files, by the hash of their content. Nothing is made on disk until there are some. */
export class SymbolStore {
  /** Set while `catchUp` runs. */
  progress: Progress | null = null;

  constructor(readonly folder: string) {}

  /** Parses those of the files that have a hash and that it lacks, and forgets what no file has any more. */
  catchUp(_root: string, _files: readonly FileEntry[], _signal: AbortSignal): Promise<void> {
    return Promise.resolve();
  }

  /** Asked twice a second while someone looks at the status. `files` is the same array until a file changes. */
  count(_files: readonly FileEntry[]): number {
    return 0;
  }

  close(): void {}

  erase(): void {}
}

import { setImmediate } from 'node:timers/promises';
import type { FileEntry } from '../catalog/entry';
import { countLanguages } from '../detection/languages';
import type { View } from '../view';
import { chunkFile, isWorthChunking } from './chunks';
import { stampOf, type VectorStore } from './store';

/** A few milliseconds of comparing. */
const FILES_BETWEEN_PAUSES = 2000;

/** Keeps a store's chunks in step with the project's files. */
export class Survey {
  isComplete = false;
  filesLeftOut = 0;
  private surveyed: WeakRef<readonly FileEntry[]> | null = null;

  constructor(private readonly store: VectorStore) {}

  async catchUp(view: View, maxChunks: number): Promise<void> {
    const { files } = view;
    if (this.surveyed?.deref() === files) return;
    const waiting = await this.removeOutdated(files);
    let room = maxChunks - this.store.count().chunks;
    let taken = 0;
    for (const file of waiting) {
      const { chunks } = await chunkFile(view, file);
      if ((room -= chunks.length) < 0) break;
      this.isComplete = false;
      this.store.setFile(file, chunks);
      taken++;
      await setImmediate();
    }
    this.store.dropOldSpares();
    this.filesLeftOut = waiting.length - taken;
    this.surveyed = new WeakRef(files);
    this.isComplete = true;
  }

  /** Returns the files that the store then lacks, in the order in which they get what room there is. */
  private async removeOutdated(files: readonly FileEntry[]): Promise<FileEntry[]> {
    const outdated = this.store.stamps();
    const [edited, source, others]: [FileEntry[], FileEntry[], FileEntry[]] = [[], [], []];
    for (const [position, file] of files.entries()) {
      if (position % FILES_BETWEEN_PAUSES === 0) await setImmediate();
      if (!isWorthChunking(file)) continue;
      const stamp = outdated.get(file.path);
      if (stamp === stampOf(file)) outdated.delete(file.path);
      else (stamp ? edited : countLanguages([file.path]).length > 0 ? source : others).push(file);
    }
    for (const path of outdated.keys()) {
      this.isComplete = false;
      this.store.removeFile(path);
      await setImmediate();
    }
    return [...edited, ...source, ...others];
  }
}

import { readPlace } from '../apply/place';
import { type Step, writesOf } from '../apply/step';
import { type Entry, foldersAbove, sameContent } from '../files/entry';

/** A folder as it would be after some steps, none of which is written. */
export class Overlay {
  /** For each path, what is on disk and what would be. */
  private readonly steps = new Map<string, Step>();
  /** The folders that the steps put files in. */
  private readonly folders = new Set<string>();

  constructor(private readonly root: string) {}

  add(steps: Step[]): void {
    for (const { path, before, after } of writesOf(steps)) {
      const earlier = this.steps.get(path);
      this.steps.set(path, { from: path, to: path, before: earlier ? earlier.before : before, after });
      if (after) for (const folder of foldersAbove(path)) this.folders.add(folder);
    }
  }

  /** As `readPlace` would answer then. */
  async readPlace(file: string, leaving: Set<string>): Promise<Entry | null | 'blocked'> {
    const stays = (path: string): boolean => Boolean(this.steps.get(path)?.after) && !leaving.has(path);
    if (foldersAbove(file).some(stays)) return 'blocked';
    if (this.folders.has(file) && [...this.steps.keys()].some((path) => path.startsWith(`${file}/`) && stays(path)))
      return 'blocked';
    const step = this.steps.get(file);
    if (step) return step.after;
    const isGone = (path: string): boolean => leaving.has(path) || this.steps.get(path)?.after === null;
    return readPlace(this.root, file, { has: isGone });
  }

  /** From the disk to the end in one go, so that no file is ever seen with only some of its changes. */
  netSteps(): Step[] {
    return [...this.steps.values()].filter(
      ({ before, after }) => !sameContent(before, after) || before?.mode !== after?.mode,
    );
  }
}

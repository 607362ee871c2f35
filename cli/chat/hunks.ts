import { diffArrays } from 'diff';
import type { Change, Hunk } from '@shared/domain/changes';
import type { Broker } from '@shared/node/broker-client';
import { artifactText } from '../drive/patch';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  number: number;
  text: string;
}

/** Past this, a hunk is shown as all of its old lines and then all of its new ones. */
const MAX_COMPARED_EDITS = 2000;

/** Cut from both sides by the hunk's own range, so what is shown is what its id stands for. */
export function linesOfHunk(hunk: Hunk, before: string[], after: string[]): DiffLine[] {
  const old = before.slice(Math.max(0, hunk.oldStart - 1)).slice(0, hunk.oldLines);
  const fresh = after.slice(Math.max(0, hunk.newStart - 1)).slice(0, hunk.newLines);
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_COMPARED_EDITS }) ?? [
    { value: old, added: false, removed: true },
    { value: fresh, added: true, removed: false },
  ];
  let { oldStart: oldNumber, newStart: newNumber } = hunk;
  return parts.flatMap(({ value, added, removed }) =>
    value.map((line): DiffLine => {
      const number = removed ? oldNumber : newNumber;
      if (!added) oldNumber++;
      if (!removed) newNumber++;
      return { sign: added ? '+' : removed ? '-' : ' ', number, text: line.replace(/\r?\n$/, '') };
    }),
  );
}

/** The lines of each hunk; null for a file that is binary or too large. */
export async function readHunks(broker: Broker, taskId: string, change: Change): Promise<DiffLine[][] | null> {
  const sides = await broker.call('tasks.fileSides', { taskId, path: change.path });
  if (sides.notShown) return null;
  const read = async (artifact: string | null): Promise<string[]> =>
    artifact ? (await artifactText(broker, taskId, artifact)).split(/(?<=\n)/) : [];
  const [before, after] = await Promise.all([read(sides.before), read(sides.after)]);
  return change.hunks.map((hunk) => linesOfHunk(hunk, before, after));
}

import path from 'node:path';
import type { Resolution } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import { sameContent, statOf } from '../files/entry';
import { nameSome } from '../wording';
import { mergeEntries, sameButForLineEnds } from './merge';
import { readPlace } from './place';
import { resolve } from './resolution';
import type { Step } from './step';

type ReadPlace = (file: string, leaving: Set<string>) => ReturnType<typeof readPlace>;

export function conflict(paths: string[]): ForgeError {
  return new ForgeError('PATCH_CONFLICT', `Your own changes conflict with the task's in ${nameSome(paths)}.`, {
    detail: 'Nothing was written. Settle those files, then try again.',
    recoverable: true,
    context: { paths },
  });
}

/** Where letter case is ignored, a file that only changes its case seems to be at its new path already. */
async function isSameFile(root: string, one: string, other: string): Promise<boolean> {
  if (one.toLowerCase() !== other.toLowerCase()) return false;
  const [first, second] = await Promise.all([one, other].map((file) => statOf(path.join(root, file))));
  return first !== null && first?.ino === second?.ino;
}

/** The step as it must be made on the files of today. Null where it is made already. */
async function fit(
  scope: ExecScope,
  step: Step,
  leaving: Set<string>,
  read: ReadPlace,
): Promise<Step | null | 'conflict'> {
  const root = scope.projectPath;
  const { from, to, before, after } = step;
  const present = await read(from, leaving);
  if (present === 'blocked') return 'conflict';
  if (from !== to && !(await isSameFile(root, from, to))) {
    const occupant = await read(to, leaving);
    if (occupant === 'blocked') return 'conflict';
    if (occupant) return !present && after && sameButForLineEnds(occupant, after) ? null : 'conflict';
  }
  if (!present) return after && (before ? 'conflict' : step);
  if (!before) return after && sameButForLineEnds(present, after) ? null : 'conflict';
  if (!after) return sameButForLineEnds(present, before) ? { ...step, before: present } : 'conflict';

  const merged = await mergeEntries(scope, present, before, after);
  if (!merged) return 'conflict';
  const isMade = from === to && sameContent(present, merged) && present.mode === merged.mode;
  return isMade ? null : { from, to, before: present, after: merged };
}

/** Merges the steps with the user's files as they are now, or as `read` gives them, and writes nothing. */
export async function fitEach(
  scope: ExecScope,
  steps: Step[],
  resolutions: Resolution[] = [],
  read: ReadPlace = (file, leaving) => readPlace(scope.projectPath, file, leaving),
): Promise<{ fitted: Step[]; conflicts: string[] }> {
  const leaving = new Set(steps.filter(({ from, to, after }) => !after || from !== to).map(({ from }) => from));
  const resolutionOf = new Map(resolutions.map((resolution) => [resolution.path, resolution]));
  const fitted: Step[] = [];
  const conflicts: string[] = [];
  for (const step of steps) {
    const resolution = resolutionOf.get(step.to) ?? resolutionOf.get(step.from);
    const outcome = await (resolution ? resolve(scope.projectPath, step, resolution) : fit(scope, step, leaving, read));
    if (outcome === 'conflict') conflicts.push(...new Set([step.from, step.to]));
    else if (outcome) fitted.push(outcome);
  }
  return { fitted, conflicts };
}

/** The same, where one conflict refuses all. */
export async function fitToDisk(scope: ExecScope, steps: Step[], resolutions?: Resolution[]): Promise<Step[]> {
  const { fitted, conflicts } = await fitEach(scope, steps, resolutions);
  if (conflicts.length > 0) throw conflict(conflicts);
  return fitted;
}

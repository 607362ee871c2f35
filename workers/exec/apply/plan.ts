import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import { type Entry, foldersAbove, readEntry, sameContent, statOf } from '../files/entry';
import { nameSome } from '../wording';
import { mergeEntries, sameButForLineEnds } from './merge';
import type { Step } from './step';

export function conflict(paths: string[]): ForgeError {
  return new ForgeError('PATCH_CONFLICT', `Your own changes conflict with the task's in ${nameSome(paths)}.`, {
    detail: 'Nothing was written. Undo or set aside your changes in those places, then try again.',
    recoverable: true,
    context: { paths },
  });
}

async function holdsOnly(root: string, folder: string, leaving: Set<string>): Promise<boolean> {
  const entries = await fs.readdir(path.join(root, folder), { withFileTypes: true });
  for (const entry of entries) {
    const inside = `${folder}/${entry.name}`;
    if (!(entry.isDirectory() ? await holdsOnly(root, inside, leaving) : leaving.has(inside))) return false;
  }
  return entries.length > 0;
}

/**
 * What is at a path once the `leaving` files are gone. It is blocked by a folder in its place, or by a file or a link
 * in the place of one of its folders: a link is never followed, wherever it leads.
 */
export async function readPlace(
  root: string,
  file: string,
  leaving = new Set<string>(),
): Promise<Entry | null | 'blocked'> {
  for (const folder of foldersAbove(file)) {
    const stats = await statOf(path.join(root, folder));
    if (!stats) return null;
    if (!stats.isDirectory()) return leaving.has(folder) ? null : 'blocked';
  }
  const stats = await statOf(path.join(root, file));
  if (!stats) return null;
  if (stats.isDirectory()) return (await holdsOnly(root, file, leaving)) ? null : 'blocked';
  return (await readEntry(path.join(root, file))) ?? 'blocked';
}

/** Where letter case is ignored, a file that only changes its case seems to be at its new path already. */
async function isSameFile(root: string, one: string, other: string): Promise<boolean> {
  if (one.toLowerCase() !== other.toLowerCase()) return false;
  const [first, second] = await Promise.all([one, other].map((file) => statOf(path.join(root, file))));
  return first !== null && first?.ino === second?.ino;
}

/** The step as it must be made on the files of today. Null where it is made already. */
async function fit(scope: ExecScope, step: Step, leaving: Set<string>): Promise<Step | null | 'conflict'> {
  const root = scope.projectPath;
  const { from, to, before, after } = step;
  const present = await readPlace(root, from, leaving);
  if (present === 'blocked') return 'conflict';
  if (from !== to && !(await isSameFile(root, from, to))) {
    const occupant = await readPlace(root, to, leaving);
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

/** Merges the steps with the user's files as they are now, and writes nothing. */
export async function fitToDisk(scope: ExecScope, steps: Step[]): Promise<Step[]> {
  const leaving = new Set(steps.filter(({ from, to, after }) => !after || from !== to).map(({ from }) => from));
  const fitted: Step[] = [];
  const conflicts: string[] = [];
  for (const step of steps) {
    const outcome = await fit(scope, step, leaving);
    if (outcome === 'conflict') conflicts.push(...new Set([step.from, step.to]));
    else if (outcome) fitted.push(outcome);
  }
  if (conflicts.length > 0) throw conflict(conflicts);
  return fitted;
}

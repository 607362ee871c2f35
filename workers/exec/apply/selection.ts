import fs from 'node:fs/promises';
import path from 'node:path';
import type { Selection } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Git } from '@shared/node/git';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { type Entry, readEntry } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import { diffTrees, type FileDiff } from '../repository/diff';
import { spliceHunks } from '../repository/hunks';
import { openRepository, type Repository } from '../repository/repository';
import { checkOutItems, readBlob, type TreeItem } from '../repository/trees';
import { nameSome } from '../wording';
import type { Step } from './step';

/** Both sides of every file are held in memory while they are merged. */
const MAX_CHANGE_MB = 512;

function refuseUnknown(what: string, asked: Set<string>, known: (string | undefined)[]): void {
  const knownNames = new Set(known);
  const unknown = [...asked].filter((name) => !knownNames.has(name));
  if (unknown.length === 0) return;
  throw new ForgeError('INVALID_INPUT', `The change has no ${what} ${nameSome(unknown.map((name) => `"${name}"`))}.`, {
    detail: '"forgepilot show" with --json lists its files and their hunks.',
    context: { unknown },
  });
}

/** The file with only the chosen hunks, stored as a blob. */
async function withHunks(git: Git, diff: FileDiff, chosen: Set<string>, scratch: string): Promise<TreeItem | null> {
  const { change, before, after } = diff;
  if (!before || !after || change.hunks.every(({ id }) => chosen.has(id))) return after;
  const draft = path.join(scratch, 'partial');
  await fs.writeFile(draft, spliceHunks(await readBlob(git, before.id), diff, chosen));
  return { ...after, id: await git.text(['hash-object', '-w', '--no-filters', '--', draft]) };
}

/** The chosen part of a change, in the bytes that a checkout in the user's folder would write. */
async function selectSteps(
  { git }: Repository,
  diffs: FileDiff[],
  selection: Selection,
  scratch: string,
): Promise<Step[]> {
  const files = new Set(selection.files?.map((file) => path.normalize(file).split(path.sep).join('/')));
  const hunks = new Set(selection.hunks);
  const changes = diffs.map(({ change }) => change);
  refuseUnknown(
    'file',
    files,
    changes.flatMap((change) => [change.path, change.from]),
  );
  refuseUnknown(
    'hunk',
    hunks,
    changes.flatMap((change) => change.hunks.map(({ id }) => id)),
  );

  const chosen: Step<TreeItem>[] = [];
  for (const diff of diffs) {
    const { path: to, from = to } = diff.change;
    const isWhole = (!selection.files && !selection.hunks) || files.has(to) || files.has(from);
    if (!isWhole && !diff.change.hunks.some(({ id }) => hunks.has(id))) continue;
    const after = isWhole ? diff.after : await withHunks(git, diff, hunks, scratch);
    chosen.push({ from, to, before: diff.before, after });
  }

  const sides = ['before', 'after'] as const;
  const itemsOf = (side: (typeof sides)[number]): TreeItem[] => chosen.flatMap((step) => step[side] ?? []);
  await Promise.all(sides.map((side) => checkOutItems(git, itemsOf(side), path.join(scratch, side))));

  let totalBytes = 0;
  const load = async (step: Step<TreeItem>, side: (typeof sides)[number]): Promise<Entry | null> => {
    const item = step[side];
    if (!item) return null;
    const file = path.join(scratch, side, item.path);
    if ((totalBytes += (await fs.lstat(file)).size) <= MAX_CHANGE_MB * 1024 * 1024) return readEntry(file);
    const detail = 'Apply only the files that you need, with --file.';
    throw new ForgeError('QUOTA_EXCEEDED', `The change is over ${MAX_CHANGE_MB} MB.`, { detail, recoverable: true });
  };
  const steps: Step[] = [];
  for (const step of chosen)
    steps.push({ ...step, before: await load(step, 'before'), after: await load(step, 'after') });
  return steps;
}

export async function wantedSteps(scope: ExecScope, request: TreePair & Selection): Promise<Step[]> {
  const repository = await openRepository(scope);
  const diffs = await diffTrees(repository, request);
  return withScratchFolder(scope, (scratch) => selectSteps(repository, diffs, request, scratch));
}

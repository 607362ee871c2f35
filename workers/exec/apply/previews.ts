import { hash } from 'node:crypto';
import type { ConflictSides, FileSides, RollbackPreview } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ExecScope } from '@shared/workers/exec';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import writeFileAtomic from 'write-file-atomic';
import { type Entry, isBinary } from '../files/entry';
import { artifactPath } from '../files/task-folder';
import { MAX_SIDE_BYTES } from '../repository/patches';
import { requireProjectFolder } from '../repository/repository';
import { loadTransaction } from './journal';
import { mergeWithMarkers } from './merge';
import { fitEach } from './plan';
import { findOpponent, hashOf, isEditable, plainText } from './resolution';
import { wantedSteps } from './selection';
import { reversed } from './step';
import { recoverJournal } from './transaction';

type Side = Pick<Entry, 'bytes'> | null;

function whyNotShown(sides: Side[]): FileSides['notShown'] {
  if (sides.some((side) => side && side.bytes.length > MAX_SIDE_BYTES)) return 'tooLarge';
  return sides.some((side) => side && isBinary(side.bytes)) ? 'binary' : undefined;
}

async function store(scope: ExecScope, side: Side): Promise<string | null> {
  if (!side) return null;
  const name = `file-${hash('sha256', side.bytes)}.txt`;
  await writeFileAtomic(await artifactPath(scope, name), side.bytes, { fsync: false });
  return name;
}

export async function describeConflict({
  scope,
  change,
  ...request
}: Params<ExecReviewProtocol, 'describeConflict'>): Promise<ConflictSides> {
  const step = (await wantedSteps(scope, request)).find(({ to }) => to === change.path);
  if (!step) {
    throw new ForgeError('INVALID_INPUT', `${change.path} is left out, so it has no conflict.`, {
      detail: 'Accept it first.',
    });
  }
  const opponent = await findOpponent(scope.projectPath, step);
  if (opponent === 'blocked') {
    throw new ForgeError('PATCH_CONFLICT', `A folder, a link or a second file is in the way of ${change.path}.`, {
      detail: 'Move it aside, or leave the file out.',
      recoverable: true,
      context: { paths: [change.path] },
    });
  }
  const [{ before: base, after: proposed }, current, currentHash] = [step, opponent.entry, hashOf(opponent)];
  const notShown = whyNotShown([base, current, proposed]);
  if (notShown) return { base: null, current: null, proposed: null, merged: null, notShown, currentHash };

  const text = (side: Side): string => plainText(side?.bytes.toString() ?? '');
  const canMerge = current && proposed && isEditable(current) && isEditable(proposed);
  const merged = canMerge
    ? { bytes: await mergeWithMarkers(scope, [text(current), text(base), text(proposed)]) }
    : null;
  return {
    base: await store(scope, base),
    current: await store(scope, current),
    proposed: await store(scope, proposed),
    merged: await store(scope, merged),
    currentHash,
  };
}

export async function previewRollback(scope: ExecScope): Promise<RollbackPreview> {
  const { state, last } = await recoverJournal(scope);
  if (state !== 'applied') return { files: [], conflicts: [] };
  await requireProjectFolder(scope);
  const { fitted, conflicts } = await fitEach(scope, (await loadTransaction(scope, last)).steps.map(reversed));
  if (conflicts.length > 0) return { files: [], conflicts };

  const files: RollbackPreview['files'] = [];
  for (const { from, to, before, after } of fitted) {
    const notShown = whyNotShown([before, after]);
    const sides = notShown
      ? { before: null, after: null, notShown }
      : { before: await store(scope, before), after: await store(scope, after) };
    const operation = !before ? 'create' : !after ? 'delete' : 'modify';
    files.push({ path: to, ...(from === to ? { operation } : { operation: 'rename', from }), ...sides });
  }
  return { files, conflicts };
}

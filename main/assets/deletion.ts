import fs from 'node:fs/promises';
import path from 'node:path';
import type { Asset } from '@shared/api/assets';
import { type KeepReason, keepReasons, WHOLE_TASK_NAME } from '@shared/domain/asset-terms';
import { ForgeError } from '@shared/errors';
import { ifMissing } from '../paths';
import { artifactFolder, type TaskContext } from '../tasks/context';
import { loadRecord } from '../tasks/record';
import { findAsset } from './catalog';
import { copyPath } from './copies';
import { keepReason } from './keeping';

/** Those of the task's artifacts that hold the asset. The journal of an apply lies elsewhere, and is never touched. */
function holds({ kind, name }: Asset, artifact: string): boolean {
  // An image's description is named after it.
  if (kind === 'log' || kind === 'attachment') return artifact === name || artifact.startsWith(`${name}.`);
  if (kind === 'patch') return /^(patch-.*\.diff|file-[\da-f]+\.txt)$/.test(artifact);
  return kind === 'tests' && /^_run-\d+\.json$/.test(artifact);
}

function refuseIfKept({ name }: Asset, keptFor: KeepReason | null): void {
  if (!keptFor) return;
  throw new ForgeError('INVALID_TASK_STATE', `"${name}" cannot be deleted.`, {
    detail: keepReasons[keptFor],
    recoverable: keptFor !== 'shared',
    context: { keptFor },
  });
}

/** The caller holds the task's turn, so no apply or rollback begins meanwhile. */
export async function deleteAsset(context: TaskContext, name: string): Promise<void> {
  const { ledger, ref, dataFolder } = context;
  const asset = await findAsset(context, await ledger.read(ref), name);
  refuseIfKept(asset, asset.keptFor);

  // The record goes first: a crash then leaves a file that nothing names, and never a name without its file.
  await ledger.change(ref, async (task) => {
    const { row, tables } = task;
    refuseIfKept(asset, keepReason(await loadRecord(tables, row), asset.kind));
    if (asset.kind === 'attachment')
      row.options.attachments = row.options.attachments?.filter(({ artifact }) => artifact !== name);
    if (asset.kind === 'tests') await tables.runDiagnostics.delete({ taskId: row.id });
    task.emit({ type: 'asset-deleted', asset: name });
  });

  const folder = artifactFolder(dataFolder, ref);
  const artifacts = await fs.readdir(folder).catch(ifMissing([]));
  const files = artifacts.filter((artifact) => holds(asset, artifact)).map((artifact) => path.join(folder, artifact));
  for (const file of [...files, copyPath(context, name), copyPath(context, WHOLE_TASK_NAME)])
    await fs.rm(file, { force: true });
}

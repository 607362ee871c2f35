import { open } from 'node:fs/promises';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import type { Change, ConflictSides, FileSides, RollbackPreview } from '@shared/domain/changes';
import { acceptedPart } from '@shared/domain/exclusions';
import { hasCode } from '@shared/errors';
import type { Result } from '@shared/rpc/peer';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { PAGE_BYTES } from '../store/paging';
import type { PatchRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { artifactFolder, execScope, type TaskContext } from './context';
import { findChange, type TaskRecord } from './record';

/** Base64 makes four bytes of three. */
const CHUNK_BYTES = (PAGE_BYTES * 3) / 4;

/** The API's schema has made sure that `name` is a plain file name. */
export async function readArtifactChunk(
  dataFolder: string,
  taskId: string,
  name: string,
  offset: number,
): Promise<Result<BrokerProtocol, 'artifacts.read'>> {
  const file = await open(path.join(artifactFolder(dataFolder, taskId), name)).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  if (!file) return { base64: '', nextOffset: offset, size: 0 };
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(CHUNK_BYTES), position: offset });
    const { size } = await file.stat();
    return { base64: buffer.toString('base64', 0, bytesRead), nextOffset: offset + bytesRead, size };
  } finally {
    await file.close();
  }
}

export async function writePatch(context: TaskContext): Promise<string | null> {
  const record = await context.ledger.read(context.ref);
  if (!record.patch?.changes.length) return null;
  const { baseTree, tree } = record.patch;
  return onceMoreIfWorkerDies(() =>
    context.exec.call('writePatch', { scope: execScope(context, record), baseTree, tree }),
  );
}

function patchOf(
  context: TaskContext,
  record: TaskRecord,
  file: string,
): TreePair & { scope: ExecScope; change: Pick<Change, 'path' | 'from'> } {
  const { path, from } = findChange(record, file);
  const { baseTree, tree } = record.patch as PatchRow;
  return { scope: execScope(context, record), baseTree, tree, change: { path, from } };
}

export async function writeFileSides(context: TaskContext, file: string): Promise<FileSides> {
  const params = patchOf(context, await context.ledger.read(context.ref), file);
  return onceMoreIfWorkerDies(() => context.exec.call('writeFileSides', params));
}

export async function describeConflict(context: TaskContext, file: string): Promise<ConflictSides> {
  const record = await context.ledger.read(context.ref);
  const params = {
    ...patchOf(context, record, file),
    ...acceptedPart([findChange(record, file)], record.row.excluded),
  };
  return onceMoreIfWorkerDies(() => context.exec.call('describeConflict', params));
}

export async function previewRollback(context: TaskContext): Promise<RollbackPreview> {
  const scope = execScope(context, await context.ledger.read(context.ref));
  return onceMoreIfWorkerDies(() => context.exec.call('previewRollback', { scope }));
}

import { open } from 'node:fs/promises';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import type { FileSides } from '@shared/domain/changes';
import { ForgeError, hasCode } from '@shared/errors';
import type { Result } from '@shared/rpc/peer';
import { PAGE_BYTES } from '../store/paging';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { artifactFolder, execScope, type TaskContext } from './context';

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

export async function writeFileSides(context: TaskContext, file: string): Promise<FileSides> {
  const record = await context.ledger.read(context.ref);
  const change = record.patch?.changes.find((candidate) => candidate.path === file);
  if (!record.patch || !change) {
    throw new ForgeError('INVALID_INPUT', `The task has not changed ${file}.`, {
      detail: 'Choose one of its changed files.',
    });
  }
  const { baseTree, tree } = record.patch;
  const params = {
    scope: execScope(context, record),
    baseTree,
    tree,
    change: { path: change.path, from: change.from },
  };
  return onceMoreIfWorkerDies(() => context.exec.call('writeFileSides', params));
}

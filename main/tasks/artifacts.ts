import { type FileHandle, open } from 'node:fs/promises';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import type { Change, ConflictSides, FileSides, RollbackPreview } from '@shared/domain/changes';
import { acceptedPart } from '@shared/domain/exclusions';
import type { Result } from '@shared/rpc/peer';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { maskSpans, type Redactor, type Span } from '../gate/redact';
import { ifMissing } from '../paths';
import { PAGE_BYTES } from '../store/paging';
import type { PatchRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { artifactFolder, execScope, type TaskContext } from './context';
import { findChange, type TaskRecord } from './record';
import { learnSecrets } from './secrets';

/** Base64 makes four bytes of three. */
const CHUNK_BYTES = (PAGE_BYTES * 3) / 4;

/** Read on both sides of a chunk. It is longer than a private key, so a secret that straddles two chunks is seen whole. */
const MARGIN_BYTES = 16 * 1024;
/** Named by `outputArtifact`. The others, patches and the sides of a file, must stay exact. */
const commandOutput = /^output-/i;

type Chunk = Result<BrokerProtocol, 'artifacts.read'>;

/** Offsets count the file's bytes, so a masked chunk can be longer or shorter than the step to the next. */
export async function readChunk(file: FileHandle, offset: number, redactor: Redactor | null): Promise<Chunk> {
  const position = Math.max(0, offset - MARGIN_BYTES);
  const { buffer, bytesRead } = await file.read({
    buffer: Buffer.allocUnsafe(CHUNK_BYTES + 2 * MARGIN_BYTES),
    position,
  });
  // One character a byte, so that any encoding passes through unharmed.
  const text = buffer.toString('latin1', 0, bytesRead);
  const start = offset - position;
  const chunk = text.slice(start, start + CHUNK_BYTES);
  const spans = (redactor?.find(text, { mayGoOn: true }) ?? [])
    .map(([from, to]): Span => [Math.max(0, from - start), to - start])
    .filter(([from, to]) => to > 0 && from < chunk.length);
  const base64 = Buffer.from(maskSpans(chunk, spans), 'latin1').toString('base64');
  return {
    base64,
    nextOffset: offset + Math.max(chunk.length, spans.at(-1)?.[1] ?? 0),
    size: (await file.stat()).size,
  };
}

/** The API's schema has made sure that `name` is a plain file name. */
export async function readArtifactChunk(context: TaskContext, name: string, offset: number): Promise<Chunk> {
  const { dataFolder, ledger, ref } = context;
  const isOutput = commandOutput.test(name);
  // The broker may have been restarted since the command ran.
  if (isOutput) await learnSecrets(context, await ledger.read(ref));
  const file = await open(path.join(artifactFolder(dataFolder, ref), name)).catch(ifMissing(null));
  if (!file) return { base64: '', nextOffset: offset, size: 0 };
  return readChunk(file, offset, isOutput ? ledger.redactor.within(ref.tenant) : null).finally(() => file.close());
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

import { buffer, text } from 'node:stream/consumers';
import { readArtifact } from '@shared/api/paging';
import { MAX_UPLOAD_BYTES, refuseOversized } from '@shared/domain/attachment-rules';
import type { Upload } from '@shared/domain/modes';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';

export interface PatchPart {
  /** Leaves out what the user has rejected. */
  accepted?: boolean;
}

/** The task's change as git wrote it, which need not be UTF-8. Empty if nothing has changed. */
export async function* patchBytes(
  broker: Broker,
  taskId: string,
  { accepted }: PatchPart = {},
): AsyncGenerator<Uint8Array> {
  const { artifact } = await broker.call(accepted ? 'branches.exportPatch' : 'tasks.diff', { taskId });
  if (artifact !== null) yield* readArtifact(broker, taskId, artifact);
}

export function artifactText(broker: Broker, taskId: string, artifact: string): Promise<string> {
  return text(readArtifact(broker, taskId, artifact));
}

export function patchText(broker: Broker, taskId: string, part: PatchPart = {}): Promise<string> {
  return text(patchBytes(broker, taskId, part));
}

/** A task's change, as the input of a review. */
export async function patchAsUpload(broker: Broker, { id, title }: Task): Promise<Upload> {
  const bytes = await buffer(patchBytes(broker, id));
  refuseOversized('The change', bytes.length, MAX_UPLOAD_BYTES);
  return { name: title, content: bytes.toString('base64') };
}

import { readArtifact } from '@shared/api/paging';
import type { Broker } from './fetched';

/** A blob, whose bytes the browser keeps outside the page. */
export async function readBlob(broker: Broker, taskId: string, artifact: string, type?: string): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of readArtifact(broker, taskId, artifact)) chunks.push(chunk as Uint8Array<ArrayBuffer>);
  return new Blob(chunks, { type });
}

/** Null for the side of a change on which the file is absent. */
export async function readText(broker: Broker, taskId: string, artifact: string | null): Promise<string | null> {
  return artifact === null ? null : (await readBlob(broker, taskId, artifact)).text();
}

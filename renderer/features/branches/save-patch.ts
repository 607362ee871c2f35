import { readArtifact } from '@shared/api/paging';
import type { Task } from '@shared/domain/task';
import { patchFileName } from '@shared/domain/ways-out';
import { ForgeError } from '@shared/errors';
import { t } from '../../locales';
import type { Broker } from '../connection/fetched';

/** Nothing tells a page that its download has begun, and some browsers begin it late. */
const KEEP_DOWNLOAD_MS = 60_000;

/** Hands the bytes to the browser, or to Electron's save dialog, without ever decoding them. */
export async function savePatch(broker: Broker, task: Task): Promise<void> {
  const { artifact } = await broker.call('branches.exportPatch', { taskId: task.id });
  if (artifact === null) throw new ForgeError('INVALID_TASK_STATE', t('waysOut.nothingToExport'));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of readArtifact(broker, task.id, artifact)) chunks.push(chunk as Uint8Array<ArrayBuffer>);
  const href = URL.createObjectURL(new Blob(chunks, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: patchFileName(task) }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

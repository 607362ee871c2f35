import type { Task } from '@shared/domain/task';
import { patchFileName } from '@shared/domain/ways-out';
import { ForgeError } from '@shared/errors';
import { t } from '../../locales';
import { download } from '../../ui/download';
import { readBlob } from '../connection/artifacts';
import type { Broker } from '../connection/fetched';

/** The bytes are never decoded. */
export async function savePatch(broker: Broker, task: Task): Promise<void> {
  const { artifact } = await broker.call('branches.exportPatch', { taskId: task.id });
  if (artifact === null) throw new ForgeError('INVALID_TASK_STATE', t('waysOut.nothingToExport'));
  download(patchFileName(task), [await readBlob(broker, task.id, artifact)]);
}

import type { Params } from '@shared/rpc/peer';
import type { IndexerProtocol } from '@shared/workers/indexer';
import type { Services } from './services';
import { onceMoreIfWorkerDies } from './supervisor/supervisor';

/** Has the mask know the values in a folder's sensitive files. It takes a walk of the whole folder. */
export async function learnSecretsIn(
  { supervisor, redactor }: Pick<Services, 'supervisor' | 'redactor'>,
  folder: Params<IndexerProtocol, 'findSecrets'>,
): Promise<void> {
  redactor.rememberValues(await onceMoreIfWorkerDies(() => supervisor.indexer().call('findSecrets', folder)));
}

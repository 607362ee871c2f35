import path from 'node:path';
import type { ArchiveSource } from '@shared/workers/exec-data';
import { copyLayout } from '@shared/workers/exec-plugins';
import type { Services } from '../services';
import { copyFolder, readPlugins } from './saved';

/** Each plugin's parts and its files' digests. The files themselves may hold keys as plain text, so they stay out. */
export async function exportedPlugins({ store, dataFolder }: Services, tenant: string): Promise<ArchiveSource[]> {
  return (await store.transact(tenant, readPlugins)).flatMap(({ id, copyId }) =>
    [copyLayout.contents, copyLayout.index].map((file) => ({
      name: `plugins/${id}/${file}`,
      path: path.join(copyFolder(dataFolder, tenant, copyId), file),
    })),
  );
}

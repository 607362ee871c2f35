import fs from 'node:fs/promises';
import { hasCode } from '@shared/errors';
import { whileBusy } from '../files/busy';

export { removeFolder } from '@shared/node/remove-folder';

/** Returns false where the source is gone, so of several processes that move one folder exactly one gets true. */
export async function moveIfPresent(source: string, target: string): Promise<boolean> {
  try {
    await whileBusy(() => fs.rename(source, target));
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw error;
  }
}

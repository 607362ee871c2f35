import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '@shared/errors';

/** About two and a half seconds in all. A file that stays open for longer is somebody's document, not a scan. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Windows cannot rename or replace what is open, and a virus scanner opens each file just after it is written. */
export async function whileBusy(attempt: () => Promise<void>, platform: string = process.platform): Promise<void> {
  for (const pauseMs of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasCode(error, 'EPERM', 'EBUSY', 'EACCES')) throw error;
      await sleep(pauseMs);
    }
  }
  return attempt();
}

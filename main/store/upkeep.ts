import type { Services } from '../services';
import { isBackupDue } from './backups';
import { keepReserve } from './reserve';

/** Timers stand still while a laptop sleeps, so the clock is read this often and no timer is set for a day. */
const UPKEEP_INTERVAL_MS = 10 * 60_000;

/**
 * Makes the daily backup and keeps the reserve, now and from then on. A database that has just been made holds nothing
 * to back up yet. Returns the way to stop, which waits for a backup under way.
 */
export function startUpkeep({ dataFolder, store, log }: Services, { isNew }: { isNew: boolean }): () => Promise<void> {
  let latest = Promise.resolve();
  function schedule(operation: string, job: () => Promise<void>): void {
    latest = latest.then(job).catch((error: unknown) => log.failure({ module: 'broker', operation }, error));
  }
  function tend(mayBackUp: boolean): void {
    schedule('reserve', () => keepReserve(dataFolder));
    schedule('backup', async () => {
      if (mayBackUp && (await isBackupDue(dataFolder))) await store.backUp();
    });
  }
  tend(!isNew);
  const timer = setInterval(() => tend(true), UPKEEP_INTERVAL_MS).unref();
  return () => (clearInterval(timer), latest);
}

import type { Restoration } from '@shared/api/system';
import type { Broker } from '@shared/node/broker-client';
import { printToStderr } from '../terminal/output';

export function localTime(time: string): string {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
}

export function describeRestoration({ backupAt, damagedFile }: Restoration): string {
  const outcome = backupAt
    ? `so the backup of ${localTime(backupAt)} was restored. Later tasks and settings are missing`
    : 'and there was no sound backup, so it has started empty';
  return `ForgePilot's database was damaged, ${outcome}; your projects' files are safe. The damaged file is kept as ${damagedFile}`;
}

/** Says it once. A failure must not stop the command: the next one tries again, and `doctor` shows the cause. */
export async function tellOfRestoration(broker: Broker): Promise<void> {
  const restoration = await broker.call('recovery.notice', { place: 'terminal' }).catch(() => null);
  if (!restoration) return;
  printToStderr(describeRestoration(restoration));
  await broker.call('recovery.dismiss', { place: 'terminal' }).catch(() => {});
}

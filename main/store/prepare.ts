import { ForgeError } from '@shared/errors';
import { migrations } from '../../migrations';
import { backUp, listBackups } from './backups';
import { databaseFile, inspectDatabase, isDamage } from './database-file';
import { recordDamage, restoreIfDamaged } from './restoration';

/** Refuses a newer format, and backs up an older one. Returns false if the database is damaged. */
async function checkAndBackUp(dataFolder: string): Promise<boolean> {
  const file = databaseFile(dataFolder);
  const condition = inspectDatabase(file);
  // A first start that is cut short leaves a blank file too, but no backup.
  if (condition.state === 'blank') return (await listBackups(dataFolder)).length === 0;
  if (condition.state !== 'sound') return condition.state === 'missing';

  const known = new Set(migrations.map((Migration) => new Migration().name));
  const { migrationsRun } = condition;
  if (migrationsRun.some((name) => !known.has(name))) {
    throw new ForgeError('UPGRADE_REQUIRED', `${file} was written by a newer ForgePilot.`, {
      detail: 'Upgrade ForgePilot, or set FORGEPILOT_HOME to another folder. The file has not been changed.',
    });
  }
  if (migrationsRun.length === 0 || migrationsRun.length === known.size) return true;
  try {
    await backUp(dataFolder);
    return true;
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

/** Leaves a database that may be opened and migrated, or none. */
export async function prepareDatabase(dataFolder: string): Promise<void> {
  await restoreIfDamaged(dataFolder);
  if (await checkAndBackUp(dataFolder)) return;
  await recordDamage(dataFolder);
  await restoreIfDamaged(dataFolder);
  // What was restored may be of another format.
  await checkAndBackUp(dataFolder);
}

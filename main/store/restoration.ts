// Replaces a damaged database. Each stage is recorded, so a start that is cut short is finished by the next.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { NoticePlace, Restoration } from '@shared/api/system';
import { hasCode } from '@shared/errors';
import writeFileAtomic from 'write-file-atomic';
import { ifMissing } from '../paths';
import { copySoundDatabase, fileStamp, listBackups } from './backups';
import { databaseFile, isDamage } from './database-file';

const RECORD_VERSION = 1;
/** The database and what SQLite keeps beside it. An old log must never meet the restored file. */
const SUFFIXES = ['', '-wal', '-shm', '-journal'];

interface RestorationRecord extends Omit<Restoration, 'damagedFile'> {
  stage: 'found' | 'setAside' | 'restored' | 'reconciled';
  dismissedIn: NoticePlace[];
}

function recordFile(dataFolder: string): string {
  return path.join(dataFolder, 'restoration.json');
}

function damagedFile(dataFolder: string, { foundAt }: RestorationRecord): string {
  return databaseFile(path.join(dataFolder, 'damaged', fileStamp(foundAt)));
}

async function readRecord(dataFolder: string): Promise<RestorationRecord | null> {
  try {
    const text = await fs.readFile(recordFile(dataFolder), 'utf8');
    const { version, ...record } = JSON.parse(text) as RestorationRecord & { version: number };
    return version === RECORD_VERSION ? record : null;
  } catch (error) {
    // Whatever damaged the database may have hit this file too, which must not keep it from being restored.
    if (hasCode(error, 'ENOENT') || error instanceof SyntaxError) return null;
    throw error;
  }
}

async function writeRecord(dataFolder: string, record: RestorationRecord): Promise<RestorationRecord> {
  await writeFileAtomic(recordFile(dataFolder), JSON.stringify({ version: RECORD_VERSION, ...record }));
  return record;
}

/** From now on the database counts as damaged, and `restoreIfDamaged` replaces it. */
export async function recordDamage(dataFolder: string): Promise<void> {
  await writeRecord(dataFolder, { stage: 'found', foundAt: new Date().toISOString(), backupAt: null, dismissedIn: [] });
}

async function setAside(file: string, kept: string): Promise<void> {
  await fs.mkdir(path.dirname(kept), { recursive: true, mode: 0o700 });
  for (const suffix of SUFFIXES) {
    await fs.rename(file + suffix, kept + suffix).catch(ifMissing(null));
  }
}

/** Returns when the restored backup was made, or null if none is sound. */
async function restoreNewestSound(dataFolder: string): Promise<string | null> {
  for (const { file, madeAt } of await listBackups(dataFolder)) {
    try {
      await copySoundDatabase(file, databaseFile(dataFolder));
      return madeAt;
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
  }
  return null;
}

/** Only while the database is closed. */
export async function restoreIfDamaged(dataFolder: string): Promise<void> {
  let record = await readRecord(dataFolder);
  if (record?.stage === 'found') {
    await setAside(databaseFile(dataFolder), damagedFile(dataFolder, record));
    record = await writeRecord(dataFolder, { ...record, stage: 'setAside' });
  }
  if (record?.stage === 'setAside') {
    await writeRecord(dataFolder, { ...record, stage: 'restored', backupAt: await restoreNewestSound(dataFolder) });
  }
}

/** Runs `reconcile` after a restoration, at each start until it has once come to its end. */
export async function afterRestoration(dataFolder: string, reconcile: () => Promise<void>): Promise<void> {
  const record = await readRecord(dataFolder);
  if (record?.stage !== 'restored') return;
  await reconcile();
  await writeRecord(dataFolder, { ...record, stage: 'reconciled' });
}

export async function readRestoration(
  dataFolder: string,
  unlessDismissedIn?: NoticePlace,
): Promise<Restoration | null> {
  const record = await readRecord(dataFolder);
  if (record?.stage !== 'reconciled' || record.dismissedIn.some((place) => place === unlessDismissedIn)) return null;
  return { foundAt: record.foundAt, backupAt: record.backupAt, damagedFile: damagedFile(dataFolder, record) };
}

export async function dismissRestoration(dataFolder: string, place: NoticePlace): Promise<void> {
  const record = await readRecord(dataFolder);
  if (record?.stage !== 'reconciled' || record.dismissedIn.includes(place)) return;
  await writeRecord(dataFolder, { ...record, dismissedIn: [...record.dismissedIn, place] });
}

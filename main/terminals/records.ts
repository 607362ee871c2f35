import fs from 'node:fs/promises';
import path from 'node:path';
import type { Terminal } from '@shared/api/terminals';
import { KEEP_ENDED_DAYS, MAX_ENDED_TERMINALS } from '@shared/domain/terminal-limits';
import { hasCode } from '@shared/errors';
import { listSegments } from '@shared/node/terminal-files';
import writeFileAtomic from 'write-file-atomic';

const RECORD_VERSION = 1;
const RECORD_NAME = 'terminal.json';
const DAY_MS = 86_400_000;

/** It lies beside the output and not in the database, so that deleting the folder leaves nothing behind. */
export interface TerminalRecord extends Omit<Terminal, 'program'> {
  tenant: string;
  user: string;
  /** The offset at which screens begin. */
  clearedAt: number;
}

export function terminalFolder(dataFolder: string, id = ''): string {
  return path.join(dataFolder, 'terminals', id);
}

export function saveRecord(dataFolder: string, record: TerminalRecord): Promise<void> {
  const file = path.join(terminalFolder(dataFolder, record.id), RECORD_NAME);
  return writeFileAtomic(file, JSON.stringify({ version: RECORD_VERSION, ...record }), { mode: 0o600, fsync: false });
}

export function deleteFolder(dataFolder: string, id: string): Promise<void> {
  return fs.rm(terminalFolder(dataFolder, id), { recursive: true, force: true });
}

async function loadRecord(dataFolder: string, id: string): Promise<TerminalRecord[]> {
  const folder = terminalFolder(dataFolder, id);
  try {
    const text = await fs.readFile(path.join(folder, RECORD_NAME), 'utf8');
    const { version, ...record } = JSON.parse(text) as TerminalRecord & { version: number };
    if (version !== RECORD_VERSION) return [];
    if (record.ending) return [{ ...record, id }];
    const at = (await listSegments(folder)).at(-1)?.writtenAt.toISOString() ?? record.startedAt;
    return [{ ...record, id, ending: { at, cause: 'lost', exitCode: null } }];
  } catch (error) {
    // Nobody could ever be shown, or delete, the output of a terminal whose owner is not known.
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) await deleteFolder(dataFolder, id);
    return [];
  }
}

/** Those of earlier brokers, the oldest first. None of them runs any more. */
export async function loadRecords(dataFolder: string): Promise<TerminalRecord[]> {
  const ids = await fs.readdir(terminalFolder(dataFolder)).catch(() => []);
  const records = (await Promise.all(ids.map((id) => loadRecord(dataFolder, id)))).flat();
  return records.sort((one, other) => one.startedAt.localeCompare(other.startedAt));
}

/** Those that ended too long ago, or before too many others of the same user. */
export function findExpired(records: TerminalRecord[], now: number): TerminalRecord[] {
  const ended = records
    .flatMap((record) => (record.ending ? { record, at: Date.parse(record.ending.at) } : []))
    .sort((one, other) => other.at - one.at);
  const counts = new Map<string, number>();
  return ended.flatMap(({ record, at }) => {
    const owner = `${record.tenant}/${record.user}`;
    const count = (counts.get(owner) ?? 0) + 1;
    counts.set(owner, count);
    return count > MAX_ENDED_TERMINALS || now - at > KEEP_ENDED_DAYS * DAY_MS ? record : [];
  });
}

import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import { type Entry, unlessMissing } from '../files/entry';
import { makePrivateFolder, taskRecord } from '../files/task-folder';
import type { Step } from './step';

const CONTENT_FOLDER = 'journal';
/** Each file is flushed to disk, and those waits overlap well. */
const FILES_AT_ONCE = 16;

/** Its bytes are in a file named by their hash, so the journal needs neither git nor the worktree. */
type StoredEntry = Omit<Entry, 'bytes'> & { sha256: string };

export interface Transaction<Content = Entry> {
  steps: Step<Content>[];
  /** The folders that did not exist before it. */
  newFolders: string[];
}

export type StoredTransaction = Transaction<StoredEntry>;

export interface Journal {
  state: 'untouched' | 'applied' | 'rolledBack';
  /** The transaction that led to `state`. */
  last: StoredTransaction;
  /** Begun and not finished. */
  pending: StoredTransaction | null;
}

const journalRecord = taskRecord<Journal>('journal.json');

export async function readJournal(scope: ExecScope): Promise<Journal> {
  return (
    (await journalRecord.read(scope)) ?? { state: 'untouched', last: { steps: [], newFolders: [] }, pending: null }
  );
}

export function writeJournal(scope: ExecScope, journal: Journal): Promise<void> {
  return journalRecord.write(scope, journal);
}

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

async function convert<From, To>(
  { steps, newFolders }: Transaction<From>,
  convertContent: (content: From) => Promise<To>,
): Promise<Transaction<To>> {
  const side = async (content: From | null): Promise<To | null> => (content === null ? null : convertContent(content));
  const converted = await pLimit(FILES_AT_ONCE).map(steps, async (step) => ({
    ...step,
    before: await side(step.before),
    after: await side(step.after),
  }));
  return { steps: converted, newFolders };
}

export async function storeTransaction(scope: ExecScope, transaction: Transaction): Promise<StoredTransaction> {
  const folder = await makePrivateFolder(scope.folders.task, CONTENT_FOLDER);
  return convert(transaction, async ({ bytes, ...entry }) => {
    const sha256 = hashOf(bytes);
    await writeFileAtomic(path.join(folder, sha256), bytes);
    return { ...entry, sha256 };
  });
}

export function loadTransaction(scope: ExecScope, stored: StoredTransaction): Promise<Transaction> {
  return convert(stored, async ({ sha256, ...entry }) => {
    const file = path.join(scope.folders.task, CONTENT_FOLDER, sha256);
    const bytes = await unlessMissing(fs.readFile(file));
    if (bytes && hashOf(bytes) === sha256) return { ...entry, bytes };
    throw new ForgeError('ROLLBACK_FAILED', `The saved copy ${file} is missing or damaged.`, {
      detail: 'Nothing was written. Undo the change by hand: "forgepilot diff" shows it.',
    });
  });
}

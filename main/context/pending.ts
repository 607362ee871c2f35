import type { Outlook } from '@shared/workers/agent-context';
import { MoreThan } from 'typeorm';
import type { Tables } from '../store/store';

/** What the user has decided since the revision `known`. */
export async function pendingChoices(tables: Tables, taskId: string, known: number): Promise<Outlook['pending']> {
  const where = { taskId, revision: MoreThan(known) };
  const row = await tables.contextChoices.first(where);
  if (!row) return { choices: null, added: [] };
  const { revision, cap, items } = row;
  const added = await tables.contextFiles.find(where, { order: { revision: 'ASC' } });
  return { choices: { revision, cap, items }, added };
}

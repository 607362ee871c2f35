import type { AgentRole } from '@shared/domain/vocabulary';
import type { Outlook } from '@shared/workers/agent-context';
import { MoreThan } from 'typeorm';
import type { Tables } from '../store/store';

/** What the user has decided since the revision `known`. A researcher has its own question, and gets no added file. */
export async function pendingChoices(
  tables: Tables,
  taskId: string,
  role: AgentRole,
  known: number,
): Promise<Outlook['pending']> {
  const where = { taskId, revision: MoreThan(known) };
  const row = await tables.contextChoices.first(where);
  if (!row) return { choices: null, added: [] };
  const { revision, cap, items } = row;
  const added = role === 'researcher' ? [] : await tables.contextFiles.find(where, { order: { revision: 'ASC' } });
  return { choices: { revision, cap, items }, added };
}

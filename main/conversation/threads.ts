// Tasks that were begun from one another, which an editor shows as one conversation.
import type { BrokerProtocol } from '@shared/api';
import type { Params, Result } from '@shared/rpc/peer';
import { In, LessThan, Raw } from 'typeorm';
import { listedProjects } from '../projects/unlisted';
import { PAGE_ROWS } from '../store/paging';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

type Page = Result<BrokerProtocol, 'tasks.conversations'>;

/** A task that names none is the start of its own, and so is each member of a group. */
export function conversationOf({ id, options }: TaskRow): string {
  return typeof options.group?.number === 'number' ? id : (options.conversation ?? id);
}

/** Oldest first. */
async function tasksOf({ tasks }: Tables, ids: string[]): Promise<TaskRow[]> {
  const options = Raw((column) => `json_extract(${column}, '$.conversation') IN (:...ids)`, { ids });
  const rows = [...(await tasks.find({ id: In(ids) })), ...(await tasks.find({ options }))];
  return [...new Map(rows.map((row) => [row.id, row])).values()]
    .filter((row) => ids.includes(conversationOf(row)))
    .sort((one, other) => one.number - other.number);
}

export async function listConversations(
  tables: Tables,
  { projectId, id, before }: Params<BrokerProtocol, 'tasks.conversations'>,
): Promise<Page> {
  const where = {
    number: LessThan(before ?? Number.MAX_SAFE_INTEGER),
    projectId: projectId ?? (await listedProjects(tables)),
  };
  const page = id ? [] : await tables.tasks.find(where, { order: { number: 'DESC' }, take: PAGE_ROWS });
  const members = await tasksOf(tables, id ? [id] : page.map(conversationOf));
  const candidates = id ? members.filter((row) => !projectId || row.projectId === projectId).reverse() : page;
  const conversations: Page['conversations'] = [];
  for (const row of candidates) {
    const key = conversationOf(row);
    const rows = members.filter((other) => other.projectId === row.projectId && conversationOf(other) === key);
    // Each is listed where its newest task is, and so on one page only.
    if (rows.at(-1)?.id !== row.id) continue;
    conversations.push({
      id: key,
      projectId: row.projectId,
      title: (rows[0] ?? row).title,
      updatedAt: rows.reduce((latest, { updatedAt }) => (updatedAt > latest ? updatedAt : latest), ''),
      taskIds: rows.map((each) => each.id),
    });
  }
  return { conversations, next: page[PAGE_ROWS - 1]?.number ?? null };
}

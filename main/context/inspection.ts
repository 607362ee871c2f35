// Looking at a task's conversations. The shared agent does the work, on a copy that it is given page by page.
import type { RequestEntry } from '@shared/api/context';
import { type AgentRole, agentRoles } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import { toolsOfferedTo } from '@shared/tools';
import type { AgentProtocol } from '@shared/workers/agent';
import type { HeldConversation, Outlook } from '@shared/workers/agent-context';
import { In, LessThan, MoreThanOrEqual } from 'typeorm';
import { lastMcpOffers } from '../mcp/rounds';
import type { ModelRequestRow } from '../models/tables';
import { fitPage, PAGE_ROWS } from '../store/paging';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { TaskContext } from '../tasks/context';
import { pendingChoices } from './pending';

/** The agent drops a copy only for several newer ones. */
const MAX_HANDOVERS = 3;

export interface Conversation {
  thread: string;
  threads: string[];
  outlook: Outlook;
}

function keyOf({ ref }: TaskContext, thread: string): string {
  return JSON.stringify([ref.tenant, ref.id, thread]);
}

async function handOver(context: TaskContext, thread: string, { key, entries }: HeldConversation): Promise<void> {
  const { store, ref } = context;
  const agent = context.supervisor.agent(null);
  let from = await agent.call('holdConversation', { key, from: 0, messages: [] });
  while (from < entries) {
    const where = { taskId: ref.id, thread, position: MoreThanOrEqual(from) };
    const rows = await store.transact(ref.tenant, ({ messages }) =>
      messages.find(where, { order: { position: 'ASC' }, take: PAGE_ROWS }),
    );
    const held = await agent.call('holdConversation', {
      key,
      from,
      messages: fitPage(rows.map(({ content }) => content)),
    });
    if (held <= from) return;
    from = held;
  }
}

export async function askAbout<Value>(
  context: TaskContext,
  thread: string,
  entries: number,
  ask: (agent: Remote<AgentProtocol>, key: string) => Promise<Value | null>,
): Promise<Value> {
  const key = keyOf(context, thread);
  for (let tries = 0; tries < MAX_HANDOVERS; tries++) {
    const answer = await onceMoreIfWorkerDies(async () => {
      await handOver(context, thread, { key, entries });
      return ask(context.supervisor.agent(null), key);
    });
    if (answer !== null) return answer;
  }
  throw new ForgeError('QUOTA_EXCEEDED', 'Too many conversations are being looked at just now.', {
    detail: 'Try again.',
    recoverable: true,
  });
}

/** Whether the web is open depends on who moves the task, so the last request's offer stands for the next. */
export function offeredTools(row: TaskRow, role: AgentRole, last: string[] = []): Outlook['tools'] {
  const web = { fetch: last.includes('web_fetch'), search: last.includes('web_search') };
  const builtIn = toolsOfferedTo(role, { depth: 0, mode: row.mode, inTeam: row.options.group?.kind === 'team', web });
  return role === 'coder' ? [...builtIn, ...lastMcpOffers(row.id)] : builtIn;
}

/** The one that the task is in, or that a message to it would go to. */
function nextThread(row: TaskRow, threads: string[]): string | undefined {
  const reviews = row.status === 'reviewing' || row.mode === 'review';
  const review = reviews && threads.findLast((thread) => thread.startsWith('reviewer'));
  const wanted = [review, row.coderThread, 'planner', 'analyst'];
  return wanted.find((thread) => thread && threads.includes(thread)) || threads.at(-1);
}

/** Null before the task's first conversation has begun. */
export function findConversation(context: TaskContext, wanted?: string, length?: number): Promise<Conversation | null> {
  const { id: taskId, tenant } = context.ref;
  return context.store.transact(tenant, async (tables) => {
    const row = await tables.tasks.first({ id: taskId });
    const openings = await tables.messages.find({ taskId, position: 0 }, { order: { createdAt: 'ASC' } });
    const threads = openings.map(({ thread }) => thread);
    const thread = wanted ?? (row && nextThread(row, threads));
    if (!row || !thread) return null;
    const last = await tables.messages.first({ taskId, thread }, { position: 'DESC' });
    if (!last) {
      throw new ForgeError('INVALID_INPUT', `The task has no conversation "${thread}".`, {
        detail: threads.length > 0 ? `Choose from: ${threads.join(', ')}.` : 'It has not asked a model yet.',
      });
    }
    const role = agentRoles.find((name) => thread.startsWith(name)) ?? 'researcher';
    // After a rewind, and in a follow-up, the thread has made no request of its own yet.
    const request =
      (await tables.modelRequests.first({ taskId, thread, purpose: role }, { number: 'DESC' })) ??
      (await tables.modelRequests.first({ taskId, purpose: role }, { number: 'DESC' }));
    const earliest =
      request &&
      (await tables.modelRequests.first(
        { taskId, model: request.model, purpose: In([...agentRoles]) },
        { number: 'ASC' },
      ));
    const outlook = {
      key: keyOf(context, thread),
      entries: Math.min(last.position + 1, length ?? Infinity),
      role,
      tools: offeredTools(row, role, request?.shape?.tools),
      pending: await pendingChoices(tables, taskId, role, 0),
      last: request?.shape ?? null,
      firstWindow: earliest?.shape?.window ?? null,
    };
    return { thread, threads, outlook };
  });
}

export function presentRequest({
  number,
  startedAt,
  thread,
  purpose,
  model,
  usage,
  errorCode,
}: ModelRequestRow): RequestEntry {
  const inputTokens = usage?.inputTokens ?? null;
  return { number, startedAt, thread: thread ?? '', role: purpose as AgentRole, model, inputTokens, errorCode };
}

/** Those of the roles, the newest first. Other requests are not built from a conversation. */
export function findRequests(
  tables: Tables,
  taskId: string,
  before = Number.MAX_SAFE_INTEGER,
  take = PAGE_ROWS,
): Promise<ModelRequestRow[]> {
  const where = { taskId, purpose: In([...agentRoles]), number: LessThan(before) };
  return tables.modelRequests.find(where, { order: { number: 'DESC' }, take });
}

import { randomUUID } from 'node:crypto';
import type { Reply } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { Handlers } from '@shared/rpc/peer';
import { toolsOfferedTo } from '@shared/tools';
import type { AgentHostProtocol, Usage } from '@shared/workers/agent';
import { MoreThanOrEqual } from 'typeorm';
import { recordDeparture } from '../audit/departures';
import { contextHost } from '../context/host';
import { recordRequest } from '../models/requests';
import { recordCost } from '../policy/spending';
import { fitPage, PAGE_ROWS } from '../store/paging';
import { callTool } from '../tools/pipeline';
import { recordWorkIfDue } from './changes';
import { artifactFolder, type TaskRun } from './context';
import { MAX_INVALID_REPLIES, pauseIfOverLimit } from './limits';
import type { TaskChange } from './task-change';
import { chooseModel } from './task-model';
import type { Turn } from './turn-kind';

/** The reviewer judges a finished change, so what the user writes meanwhile waits for the coder. */
function hasMail({ row }: TaskChange, role: AgentRole): boolean {
  return role !== 'reviewer' && role !== 'researcher' && row.inbox.length > 0;
}

async function recordReply(task: TaskChange, { role, thread }: Turn, reply: Reply, usage: Usage): Promise<void> {
  const { row, tables } = task;
  const calls = [];
  for (const call of reply.calls) {
    // Some servers number the calls of every reply from zero.
    const isTaken = !call.id || (await tables.toolCalls.first({ taskId: row.id, id: call.id })) !== null;
    const id = isTaken ? `call_${randomUUID().slice(-12)}` : call.id;
    const unknownYet = { decision: null, permits: [], errorCode: null, startedAt: null, finishedAt: null };
    await tables.toolCalls.insert({ ...call, id, taskId: row.id, thread, role, state: 'pending', ...unknownYet });
    calls.push({ ...call, id });
  }
  await task.appendMessage(thread, { kind: 'assistant', ...reply, calls });
  if (calls.length > 0) row.counters.rounds++;
  row.usage.rounds++;
  row.usage.toolCalls += calls.length;
  row.usage.inputTokens += usage.inputTokens;
  row.usage.outputTokens += usage.outputTokens;
  await recordCost(tables, row, usage);
  if (calls.length === 0 && (role === 'coder' || role === 'analyst')) row.summary = reply.text.trim() || null;
  if (reply.text.trim()) task.emit({ type: 'assistant-message', role, text: reply.text });
}

/** The agent's side of a turn. The agent has no authority: all that it asks is looked up in the log or checked here. */
function agentHost(run: TaskRun, turn: Turn): Handlers<AgentHostProtocol> {
  const { ledger, store, ref, signal } = run;
  const { role, thread } = turn;
  return {
    ...contextHost(run, turn),
    reportRequest: (report) =>
      ledger.change(ref, async ({ row, tables }) => {
        const served = { profile: row.options.profile ?? null, model: row.model.name, costUsd: null };
        await recordRequest(tables, { taskId: ref.id, thread, purpose: role, ...served }, report);
        return null;
      }),
    reportProgress: () => null,

    async readMessages({ from }) {
      const where = { taskId: ref.id, thread, position: MoreThanOrEqual(from) };
      const rows = await store.transact(ref.tenant, ({ messages }) =>
        messages.find(where, { order: { position: 'ASC' }, take: PAGE_ROWS }),
      );
      return fitPage(rows.map(({ content }) => content));
    },

    async beginRound() {
      if (signal.aborted) return 'stop';
      if (role === 'coder') await recordWorkIfDue(run);
      if (await pauseIfOverLimit(run, 'request')) return 'stop';
      await ledger.change(ref, async (task) => {
        if (hasMail(task, role))
          await task.appendMessage(thread, { kind: 'user', text: task.row.inbox.splice(0).join('\n\n') });
      });
      return 'go';
    },

    announceRequest: (announcement) =>
      recordDeparture(run, { caller: run.caller, runId: ref.id, action: 'request.model' }, announcement),

    recordReply: ({ reply, usage }) =>
      ledger.change(ref, (task) => recordReply(task, turn, reply, usage)).then(() => null),

    async callTool({ callId }) {
      if (signal.aborted || (await pauseIfOverLimit(run, 'call'))) return 'stop';
      const call = await store.transact(ref.tenant, ({ toolCalls }) =>
        toolCalls.first({ taskId: ref.id, thread, id: callId }),
      );
      if (!call || call.state === 'finished') throw new Error('The agent named a call that is not waiting.');
      return callTool(run, call, (inner) => runTurn(run, inner));
    },

    streamDelta({ channel, text }) {
      ledger.stream(ref, { role, channel, text });
      return null;
    },

    async reportRetry({ cause, waitMs }) {
      const message = `${cause} Trying again${waitMs > 0 ? ` in ${Math.ceil(waitMs / 1000)} s` : ''}.`;
      await ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'modelRetry', message }));
      return null;
    },
  };
}

/** Keeps each of a host's calls in `underWay` until it is done. */
function tracked(host: Handlers<AgentHostProtocol>, underWay: Set<Promise<unknown>>): Handlers<AgentHostProtocol> {
  const entries = Object.entries(host).map(([name, handler]) => [
    name,
    (params: never) => {
      const work: Promise<unknown> = Promise.resolve(handler(params)).finally(() => underWay.delete(work));
      underWay.add(work);
      return work;
    },
  ]);
  return Object.fromEntries(entries) as Handlers<AgentHostProtocol>;
}

/** The turn under way in each drive of a task. */
const hosts = new WeakMap<AbortSignal, Handlers<AgentHostProtocol> | undefined>();

/** Lets a role talk to the model until it replies without a tool call, or until the task has to stop. */
export async function runTurn(run: TaskRun, turn: Turn): Promise<'replied' | 'stopped'> {
  const { ledger, supervisor, ref, signal } = run;
  const { role, thread } = turn;
  const model = await chooseModel(run);
  const { last, mail, situation } = await ledger.change(ref, async (task) => ({
    last: (await task.lastMessage(thread))?.content,
    mail: hasMail(task, role),
    situation: { depth: turn.depth ?? 0, mode: task.row.mode, inTeam: task.row.options.group?.kind === 'team' },
  }));
  // The turn had ended, and the task was stopped before it could move on.
  if (last?.kind === 'assistant' && last.calls.length === 0 && !mail) return 'replied';
  if (!last) {
    const opening = await turn.opening();
    const message = typeof opening === 'string' ? ({ kind: 'user', text: opening } as const) : opening;
    await ledger.change(ref, (task) => task.appendMessage(thread, message));
  }

  signal.throwIfAborted();
  const underWay = new Set<Promise<unknown>>();
  const host = tracked(agentHost(run, turn), underWay);
  // A subagent's turn runs inside a call of its parent, in the same process.
  const parentHost = hosts.get(signal);
  hosts.set(signal, host);
  try {
    return await supervisor.agent(ref.id, host).call('runTurn', {
      role,
      model,
      tools: toolsOfferedTo(role, situation),
      artifactFolder: artifactFolder(run.dataFolder, ref.id),
    });
  } finally {
    // A tool outlives an agent that dies. Its result must be in the log before anyone takes the task further.
    await Promise.allSettled(underWay);
    hosts.set(signal, parentHost);
    if (parentHost) supervisor.agent(ref.id, parentHost);
  }
}

/** Tells a role that its turn ended too early. Returns whether it is worth another try. */
export function remind(run: TaskRun, thread: string, text: string): Promise<boolean> {
  return run.ledger.change(run.ref, async (task) => {
    await task.appendMessage(thread, { kind: 'user', text });
    return ++task.row.counters.invalidReplies < MAX_INVALID_REPLIES;
  });
}

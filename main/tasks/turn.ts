import { randomUUID } from 'node:crypto';
import type { Reply } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { Handlers } from '@shared/rpc/peer';
import { toolsOfferedTo } from '@shared/tools';
import type { AgentHostProtocol, ModelConnection } from '@shared/workers/agent';
import { MoreThanOrEqual } from 'typeorm';
import { recordDeparture } from '../audit/departures';
import { contextHost } from '../context/host';
import { deliverMail, takesMail } from '../conversation/mail';
import { openMcpRounds } from '../mcp/rounds';
import { type Choice, isModelFailure } from '../models/choice';
import { recordRequest } from '../models/requests';
import { Seat } from '../models/seat';
import { describeImagesAgain, withImagesDescribed } from '../models/vision';
import { requireDailyBudget } from '../policy/budget';
import { chargeTask } from '../policy/spending';
import { fitPage, PAGE_ROWS } from '../store/paging';
import { callTool } from '../tools/pipeline';
import { offeredWebTools } from '../web/rules';
import { recordWorkIfDue } from './changes';
import { artifactFolder, type TaskRun } from './context';
import { MAX_INVALID_REPLIES, pauseIfOverLimit } from './limits';
import type { TaskChange } from './task-change';
import { noteSwitch, sourcesForTurn, withModel } from './task-model';
import type { Turn } from './turn-kind';

function hasMail({ row }: TaskChange, role: AgentRole): boolean {
  return takesMail(role) && row.inbox.length > 0;
}

async function recordReply(task: TaskChange, { role, thread }: Turn, reply: Reply): Promise<void> {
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
  if (calls.length === 0 && (role === 'coder' || role === 'analyst')) row.summary = reply.text.trim() || null;
  // A researcher speaks to the role that asked, and would pass for a reply to the user.
  if (reply.text.trim() && role !== 'researcher') task.emit({ type: 'assistant-message', role, text: reply.text });
}

/** The agent's side of a turn. The agent has no authority: all that it asks is looked up in the log or checked here. */
function agentHost(
  run: TaskRun,
  turn: Turn,
  choice: Choice | null,
  seat: Seat,
  isFallback: boolean,
): Handlers<AgentHostProtocol> {
  const { ledger, store, ref, signal } = run;
  const { role, thread } = turn;
  const context = contextHost(run, turn);
  let isPaidFor = false;
  let mayMissImages = isFallback;
  return {
    ...context,

    async refreshContext(facts) {
      const hasGrown = mayMissImages && choice !== null && (await describeImagesAgain(run, choice, thread));
      mayMissImages = false;
      return (await context.refreshContext(facts)) || hasGrown;
    },

    async reportRequest(report) {
      isPaidFor = report.usage !== null;
      if (choice)
        await recordRequest(run, { tenant: ref.tenant, choice, purpose: role, taskId: ref.id, thread }, report);
      return null;
    },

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
      await deliverMail(run, turn, choice);
      return 'go';
    },

    async announceRequest(announcement) {
      await seat.take(announcement);
      // Other tasks may have spent the rest since the round began, while this one waited for a seat or a retry.
      if (choice) await requireDailyBudget(run, run.caller, choice, ref.id);
      return recordDeparture(run, { caller: run.caller, runId: ref.id, action: 'request.model' }, announcement);
    },

    recordReply: ({ reply, usage }) =>
      ledger.change(ref, async (task) => {
        if (!isPaidFor) await chargeTask(task.tables, task.row, usage, choice?.prices ?? null);
        await recordReply(task, turn, reply);
        return null;
      }),

    async callTool({ callId }) {
      if (signal.aborted || (await pauseIfOverLimit(run, 'call'))) return 'stop';
      const call = await store.transact(ref.tenant, ({ toolCalls }) =>
        toolCalls.first({ taskId: ref.id, thread, id: callId }),
      );
      if (!call || call.state === 'finished') throw new Error('The agent named a call that is not waiting.');
      return callTool(run, call, (inner) => runTurn(run, inner));
    },

    streamDelta({ channel, text }) {
      if (role !== 'researcher') ledger.stream(ref, { role, channel, text });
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
function tracked(
  host: Handlers<AgentHostProtocol>,
  underWay: Set<Promise<unknown>>,
  seat: Seat,
): Handlers<AgentHostProtocol> {
  const entries = Object.entries(host).map(([name, handler]) => [
    name,
    (params: never) => {
      // An agent that asks for anything has no request out.
      if (name !== 'streamDelta') seat.leave();
      const work: Promise<unknown> = Promise.resolve(handler(params)).finally(() => underWay.delete(work));
      underWay.add(work);
      return work;
    },
  ]);
  return Object.fromEntries(entries) as Handlers<AgentHostProtocol>;
}

/** The turn under way in each drive of a task. */
const hosts = new WeakMap<AbortSignal, Handlers<AgentHostProtocol> | undefined>();

type Ending = 'replied' | 'stopped';

/** Has one model carry the turn on from where the log ends. `choice` is null for the demo's script. */
async function converse(run: TaskRun, turn: Turn, choice: Choice | null, isFallback: boolean): Promise<Ending> {
  const { ledger, supervisor, ref, signal } = run;
  const { mode, options, projectId } = await ledger.row(ref);
  const web = await offeredWebTools(run, run.caller, { id: ref.id, projectId });
  const situation = { depth: turn.depth ?? 0, mode, inTeam: options.group?.kind === 'team', web };
  const model: ModelConnection = choice?.model ?? { provider: 'scripted' };
  const mcp = await openMcpRounds(run, turn, choice);
  signal.throwIfAborted();
  const underWay = new Set<Promise<unknown>>();
  const seat = new Seat(ref.tenant, choice?.profile ?? null);
  const own = agentHost(run, turn, choice, seat, isFallback);
  const beginRound = async (): Promise<'go' | 'stop'> =>
    !signal.aborted && (await mcp.beginRound()) ? own.beginRound(null) : 'stop';
  const host = tracked({ ...own, beginRound }, underWay, seat);
  // A subagent's turn runs inside a call of its parent, in the same process.
  const parentHost = hosts.get(signal);
  hosts.set(signal, host);
  try {
    const ending = await supervisor.agent(ref.id, host).call('runTurn', {
      role: turn.role,
      model,
      tools: [...toolsOfferedTo(turn.role, situation), ...mcp.tools],
      artifactFolder: artifactFolder(run.dataFolder, ref),
    });
    if (!mcp.isOutdated) return ending;
  } finally {
    seat.close();
    // A tool outlives an agent that dies. Its result must be in the log before anyone takes the task further.
    await Promise.allSettled(underWay);
    hosts.set(signal, parentHost);
    if (parentHost) supervisor.agent(ref.id, parentHost);
  }
  // The servers' tools have changed. The log has all that the turn has done, so it goes on from there.
  return converse(run, turn, choice, false);
}

/** Begins the thread if it is new. Returns false if the turn had ended, and the task was stopped before it could move on. */
async function open(run: TaskRun, turn: Turn, choice: Choice | null): Promise<boolean> {
  const { ledger, ref } = run;
  const { last, mail } = await ledger.change(ref, async (task) => ({
    last: (await task.lastMessage(turn.thread))?.content,
    mail: hasMail(task, turn.role),
  }));
  if (last) return last.kind !== 'assistant' || last.calls.length > 0 || mail;
  const opening = await turn.opening();
  const given = typeof opening === 'string' ? ({ kind: 'user', text: opening } as const) : opening;
  const message = await withImagesDescribed(run, choice, given);
  await ledger.change(ref, (task) => task.appendMessage(turn.thread, message));
  return true;
}

/**
 * Lets a role talk to the model until it replies without a tool call, or until the task has to stop. A fallback takes
 * the turn up from the log, in which each call that has run has its result, so none is repeated.
 */
export async function runTurn(run: TaskRun, turn: Turn): Promise<Ending> {
  const sources = await sourcesForTurn(run, turn.role);
  let isOpening = false;
  async function runWith(choice: Choice | null): Promise<Ending> {
    isOpening = true;
    const hasWork = await open(run, turn, choice);
    isOpening = false;
    return hasWork ? converse(run, turn, choice, choice?.profile !== sources?.[0]) : 'replied';
  }
  if (!sources) return runWith(null);

  const fallbacks = sources.slice(1);
  for (let [source] = sources; ;) {
    try {
      return await withModel(run, source, runWith);
    } catch (error) {
      const next = fallbacks.shift();
      // What fails in the opening is the vision model, which is not this role's.
      if (!source || !next || isOpening || run.signal.aborted || !isModelFailure(error)) throw error;
      await noteSwitch(run, turn.role, source.name, next.name, error);
      source = next;
    }
  }
}

/** Tells a role that its turn ended too early. Returns whether it is worth another try. */
export function remind(run: TaskRun, thread: string, text: string): Promise<boolean> {
  return run.ledger.change(run.ref, async (task) => {
    await task.appendMessage(thread, { kind: 'user', text });
    return ++task.row.counters.invalidReplies < MAX_INVALID_REPLIES;
  });
}

import type { Checkpoint } from '@shared/domain/checkpoint';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import type { Conversation, Entry, EntryBody, EntryOf, Progress, Run } from './entries';

/** These have cards of their own, so their calls show only when they are refused. */
const toolsWithCards = new Set(['ask_user', 'submit_plan', 'submit_review']);
/** After any of these, what was streamed is either whole or void. */
const endsStream = new Set<TaskEvent['type']>([
  'assistant-message',
  'notice',
  'status-changed',
  'tool-start',
  'model-switched',
]);
const halts = new Set<TaskStatus>(['paused', 'interrupted', 'failed', 'cancelled']);

/** Replaces the newest entry that matches. Events refer to recent entries, so the search is short. */
function amend<Kind extends Entry['kind']>(
  entries: Entry[],
  kind: Kind,
  matches: (entry: EntryOf<Kind>) => boolean,
  change: (entry: EntryOf<Kind>) => Partial<EntryOf<Kind>>,
): boolean {
  const index = entries.findLastIndex((entry) => entry.kind === kind && matches(entry as EntryOf<Kind>));
  const found = entries[index] as EntryOf<Kind> | undefined;
  if (found) entries[index] = { ...found, ...change(found) };
  return found !== undefined;
}

function stopUnfinished(entries: Entry[]): void {
  const runs = (work: { progress: Progress }): boolean => work.progress === 'running';
  const stop = <Work extends { progress: Progress }>(work: Work): Work =>
    runs(work) ? { ...work, progress: 'stopped' } : work;
  entries.forEach((entry, index) => {
    if (entry.kind === 'tool' && runs(entry)) entries[index] = { ...stop(entry), runs: entry.runs.map(stop) };
    else if ('runs' in entry && entry.runs.some(runs)) entries[index] = { ...entry, runs: entry.runs.map(stop) };
  });
}

function startRun(entries: Entry[], event: Extract<TaskEvent, { type: 'command-started' }>): EntryBody | undefined {
  const { runId, command, check, output, callId, job, purpose } = event;
  const run: Run = { runId, command, check, output, job, purpose, progress: 'running' };
  const withRun = ({ runs }: { runs: Run[] }): { runs: Run[] } => ({ runs: [...runs, run] });
  if (callId !== null && amend(entries, 'tool', (entry) => entry.callId === callId, withRun)) return;
  if (callId === null && check === null) return { kind: 'setup', runs: [run] };
  const last = entries.at(-1);
  if (last?.kind !== 'checks') return { kind: 'checks', runs: [run] };
  entries[entries.length - 1] = { ...last, ...withRun(last) };
}

function finishRun(entries: Entry[], event: Extract<TaskEvent, { type: 'command-finished' }>): void {
  const { runId, passed, exitCode, error, durationMs, denials } = event;
  const progress: Progress = passed ? 'passed' : error?.code === 'CANCELLED' ? 'stopped' : 'failed';
  const index = entries.findLastIndex((entry) => 'runs' in entry && entry.runs.some((run) => run.runId === runId));
  const entry = entries[index];
  if (!entry || !('runs' in entry)) return;
  const runs = entry.runs.map((run) =>
    run.runId === runId ? { ...run, progress, exitCode, error, durationMs, denials } : run,
  );
  entries[index] = { ...entry, runs };
}

function finishTool(entries: Entry[], event: Extract<TaskEvent, { type: 'tool-result' }>): EntryBody | undefined {
  const { callId, tool, error, preview, durationMs } = event;
  const progress: Progress = !error ? 'passed' : error.code === 'CANCELLED' ? 'stopped' : 'failed';
  const outcome = { progress, result: { error, preview, durationMs } };
  if (!toolsWithCards.has(tool))
    amend(
      entries,
      'tool',
      (entry) => entry.callId === callId,
      () => outcome,
    );
  else if (error) return { kind: 'tool', callId, tool, subject: '', reason: '', runs: [], ...outcome };
}

function changeStatus(entries: Entry[], from: TaskStatus, to: TaskStatus): EntryBody | undefined {
  if (halts.has(to)) stopUnfinished(entries);
  if (to === 'paused' && entries.at(-1)?.kind === 'limit') return;
  if (to === 'paused' || to === 'cancelled') return { kind: 'milestone', milestone: to };
  if (halts.has(from) && isRunning(to)) return { kind: 'milestone', milestone: 'resumed' };
}

function lastCheckpoint(entries: Entry[], matches: (checkpoint: Checkpoint) => boolean): Checkpoint | undefined {
  return entries.findLast(
    (entry): entry is EntryOf<'checkpoint'> => entry.kind === 'checkpoint' && matches(entry.checkpoint),
  )?.checkpoint;
}

const isCherryPick = (entry?: Entry): boolean => entry?.kind === 'committed' && entry.event.commit.picked !== null;

/** Amends the entries that the event concerns, and returns the entry that it begins, if any. */
function absorb(entries: Entry[], event: TaskEvent): EntryBody | undefined {
  switch (event.type) {
    case 'session-started':
      return { kind: 'user', text: event.goal, continues: event.continues };
    case 'user-message':
      return { kind: 'user', text: event.text, about: event.about };
    case 'assistant-message':
      return event.text.trim() ? { kind: 'assistant', role: event.role, text: event.text } : undefined;
    case 'status-changed':
      return changeStatus(entries, event.from, event.to);
    case 'questions-required':
      return { kind: 'questions', callId: event.callId, questions: event.questions };
    case 'questions-answered':
      amend(
        entries,
        'questions',
        ({ callId }) => callId === event.callId,
        () => ({ answers: event.answers }),
      );
      return;
    case 'plan-required':
      return { kind: 'plan', plan: event.plan, edited: event.edited };
    case 'plan-approved':
    case 'plan-rejected': {
      const decision: EntryOf<'plan'>['decision'] =
        event.type === 'plan-rejected'
          ? { outcome: 'rejected', feedback: event.feedback }
          : { outcome: event.inAdvance ? 'approvedInAdvance' : 'approved' };
      amend(
        entries,
        'plan',
        ({ plan }) => plan.version === event.planVersion,
        () => ({ decision }),
      );
      return;
    }
    case 'approval-required':
      return { kind: 'approval', request: event.request };
    case 'approval-answered': {
      const answer = { approved: event.approved, message: event.message, scope: event.scope };
      amend(
        entries,
        'approval',
        ({ request }) => request.callId === event.callId,
        () => ({ answer }),
      );
      return;
    }
    case 'tool-start': {
      const { callId, tool, subject, reason } = event;
      if (toolsWithCards.has(tool)) return;
      return {
        kind: 'tool',
        callId,
        tool,
        subject,
        reason,
        progress: 'running',
        runs: [],
        depth: event.depth,
      };
    }
    case 'tool-result':
      return finishTool(entries, event);
    case 'command-started':
      return startRun(entries, event);
    case 'command-finished':
      finishRun(entries, event);
      return;
    case 'worktree-ready':
      return { kind: 'worktree', branch: event.branch, worktree: event.worktree };
    case 'repair-started':
      return { kind: 'repair', attempt: event.attempt, of: event.of };
    case 'citations-checked':
      return { kind: 'citations', citations: event.citations, sentBack: event.sentBack };
    case 'review-completed':
      return { kind: 'review', review: event.review };
    case 'patch-required':
      return { kind: 'milestone', milestone: 'ready' };
    case 'recheck-started':
      return { kind: 'milestone', milestone: 'recheck' };
    case 'checkpoint-saved':
      return { kind: 'checkpoint', checkpoint: event.checkpoint };
    case 'rewound': {
      const toReason = lastCheckpoint(entries, ({ number }) => number === event.to)?.reason ?? 'turn';
      return { kind: 'rewound', to: event.to, toReason, undo: event.undo };
    }
    case 'file-restored': {
      const undo = lastCheckpoint(entries, ({ reason }) => reason === 'beforeRestore')?.number;
      return { kind: 'restored', path: event.path, undo };
    }
    case 'updated-from-checkout': {
      const undo = lastCheckpoint(entries, ({ reason }) => reason === 'beforeUpdate')?.number;
      return { kind: 'updated', conflicts: event.conflicts, undo };
    }
    case 'limit-reached':
      return { kind: 'limit', limit: event.limit, value: event.value };
    case 'notice':
      return { kind: 'notice', notice: event.notice, message: event.message };
    case 'step-progress':
      // The plan's card shows each step's state. A line marks where the work on one begins.
      return event.state === 'running' || event.state === 'skipped' ? { kind: 'engine', event } : undefined;
    case 'model-switched':
    case 'context-compacted':
    case 'board-message':
    case 'lessons-recalled':
      return { kind: 'engine', event };
    case 'committed':
      return { kind: 'committed', event };
    case 'applied':
      if (event.landingId) return { kind: 'landed', landingId: event.landingId, count: event.paths.length };
      // A cherry-pick has its own line, and this one would say that nothing was committed.
      if (isCherryPick(entries.at(-1))) return;
      return { kind: 'written', by: 'apply', count: event.paths.length };
    case 'rolled-back':
      if (event.paths.length === 0) return { kind: 'milestone', milestone: 'discarded' };
      return { kind: 'written', by: 'rollback', count: event.paths.length };
    case 'failed':
    case 'interrupted':
      return { kind: 'error', error: event.error };
    case 'changes-updated':
    case 'messages-taken':
    case 'asset-deleted':
    case 'choice-changed':
    case 'completed':
      return;
  }
}

/**
 * The conversation after some more events and deltas. It changes neither argument, and an entry that no event touches
 * stays the same object, so that it is not drawn again.
 */
export function foldConversation(before: Conversation, news: readonly (TaskEvent | MessageDelta)[]): Conversation {
  let entries: Entry[] | undefined;
  let { stream } = before;
  for (const item of news) {
    if (item.type === 'message-delta') {
      const { role, channel, text } = item;
      const sofar = stream?.role === role ? stream : { role, text: '', reasoning: '' };
      stream = { ...sofar, [channel]: sofar[channel] + text };
      continue;
    }
    if (endsStream.has(item.type)) stream = null;
    entries ??= [...before.entries];
    const body = absorb(entries, item);
    if (body) entries.push({ ...body, sequence: item.sequence });
  }
  return { entries: entries ?? before.entries, stream };
}

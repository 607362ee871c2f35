// What a compaction must not lose, taken from the task's record. The request, the approved plan and the user's words
// are not here, because they stay in the conversation.
import { asData, type Part } from '@shared/domain/conversation';
import type { EventBody } from '@shared/domain/events';
import { isRunning } from '@shared/domain/task-status';
import { In } from 'typeorm';
import { recordWorkSoFar } from '../tasks/changes';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { Turn } from '../tasks/turn-kind';
import { bullets, titled } from './parts';

/** A line of a list takes about this many, and the lists get about as much room as the summary. */
const TOKENS_PER_LINE = 12;
const stepWords = { pending: 'not begun', running: 'under way', done: 'done', skipped: 'skipped' };

function capped(lines: string[], most: number): string {
  return bullets(lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines);
}

function describeSteps(events: EventBody[]): string {
  const steps = new Map<number, string>();
  for (const event of events) {
    if (event.type === 'plan-approved') steps.clear();
    if (event.type === 'step-progress')
      steps.set(event.step, `${event.step}. ${event.title}: ${stepWords[event.state]}`);
  }
  return [...steps]
    .sort(([one], [other]) => one - other)
    .map(([, line]) => line)
    .join('\n');
}

/** The newest first. What the user said with a refusal is a message of its own. */
function listRefusals(events: EventBody[]): string[] {
  const asked = new Map<string, string>();
  const refused: string[] = [];
  for (const event of events) {
    if (event.type === 'approval-required')
      asked.set(event.request.callId, `${event.request.tool} ${event.request.subject}`);
    if (event.type === 'approval-answered' && !event.approved) refused.unshift(asked.get(event.callId) ?? '');
  }
  return refused.filter(Boolean);
}

function listChecks({ checks }: TaskRecord): string[] {
  return checks.map(
    ({ command, passed, stale, runId }) =>
      `${command}: ${passed ? 'passed' : 'FAILED'}${stale ? ', before the latest changes' : ''} (output id "${runId}")`,
  );
}

export async function describeStanding(run: TaskRun, { role }: Pick<Turn, 'role'>, tokens: number): Promise<Part[]> {
  const isCoder = role === 'coder';
  // What has changed in a waiting task's files is the user's doing.
  if (isCoder && isRunning((await run.ledger.row(run.ref)).status)) await recordWorkSoFar(run);
  const record = await run.ledger.read(run.ref);
  const type = In<EventBody['type']>(['plan-approved', 'step-progress', 'approval-required', 'approval-answered']);
  const rows = await run.store.transact(run.ref.tenant, ({ events }) =>
    events.find({ taskId: run.ref.id, type }, { order: { sequence: 'ASC' } }),
  );
  const events = rows.map(({ body }) => body);
  const most = Math.floor(tokens / TOKENS_PER_LINE);
  const changed = record.patch?.changes.map(({ path, operation }) => `${path} (${operation})`) ?? [];
  const refusals = listRefusals(events);
  const texts = {
    'Your latest plan': role === 'planner' && record.plan && JSON.stringify(record.plan.content),
    'Steps of the plan': isCoder && describeSteps(events),
    'Files changed so far': isCoder && (changed.length > 0 ? asData(capped(changed, most)) : 'None.'),
    'Checks so far': isCoder && (bullets(listChecks(record)) || 'None have run.'),
    'Calls that the user has refused': refusals.length > 0 && asData(capped(refusals, most)),
  };
  return Object.entries(texts).flatMap(([title, text]) =>
    titled('task', title, text, 'Kept by the engine at a compaction'),
  );
}

// A task's hooks, and the record that it keeps of them.
import { clipEnd } from '@shared/domain/clip';
import { isEvaluation } from '../evaluation/folder';
import { recordChanges } from '../tasks/changes';
import { type CallerContext, execScope } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { fire, type Fired, type Firing, needsTrust } from './run-hook';
import type { KnownHook } from './saved';
import { agreedHooks, allHooks } from './sources';

const MAX_LABEL_LENGTH = 300;

/** Read anew each time, so that a guard which the user adds holds from the next call. */
export async function hooksOfTask(context: CallerContext, record: TaskRecord): Promise<KnownHook[]> {
  if (isEvaluation(context, record)) return [];
  const { project } = record;
  const hooks = await agreedHooks(context, context.ref.tenant, project.id);
  return hooks.filter((hook) => hook.enabled && hook.event !== null && !needsTrust(hook, project));
}

export function tell({ ledger, ref }: CallerContext, message: string): Promise<void> {
  return ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'hook', message }));
}

/** Says, once for each task, which hooks that the user may be relying on do not run. */
export async function tellOfIdleHooks(context: CallerContext, record: TaskRecord): Promise<void> {
  if (isEvaluation(context, record)) return;
  const { store, ref } = context;
  const { hooks: all, errors } = await allHooks(context, ref.tenant, record.project);
  const hooks = all.filter(({ enabled, event }) => enabled && event !== null);
  const offered = hooks.filter(({ standing }) => standing === 'offered');
  const messages = [
    ...errors.map(({ message }) => `${message} Only hooks that you accepted earlier run.`),
    offered.some(({ problem }) => !problem) &&
      'The repository has hooks that do not run until you accept them. See "forgepilot hooks list".',
    offered.some(({ problem }) => problem) &&
      'The repository has hooks that cannot run here. See "forgepilot hooks list".',
    hooks.some((hook) => hook.standing !== 'offered' && needsTrust(hook, record.project)) &&
      'Some hooks do not run, because the project is not trusted for commands.',
  ].filter((message) => message !== false);
  if (messages.length === 0) return;
  const notices = await store.transact(ref.tenant, ({ events }) => events.find({ taskId: ref.id, type: 'notice' }));
  const told = new Set(notices.map(({ body }) => (body as { message?: string }).message));
  for (const message of messages) if (!told.has(message)) await tell(context, message);
}

export async function fireInTask(context: CallerContext, record: TaskRecord, firing: Firing): Promise<Fired> {
  const { ledger, ref } = context;
  const { row, project, plan } = record;
  const { hook, occasion, callId } = firing;
  const fired = await fire(
    {
      ...{ context, project, scope: execScope(context, record), taskId: ref.id },
      mayWrite: row.status === 'executing' && row.worktree !== null && hook.event !== 'TaskEnd',
      frozenFiles: plan?.grant.forbiddenFiles ?? [],
      async changedInPlace() {
        if (row.status === 'executing') await recordChanges(context);
        return (await ledger.read(ref)).patch?.changes.map((change) => change.path) ?? [];
      },
    },
    firing,
  );
  const { input, change, ...result } = fired;
  const command = clipEnd(ledger.redactor.redact(hook.command), MAX_LABEL_LENGTH);
  await ledger.change(ref, (task) => {
    const { counters, sequence } = task.row;
    task.emit({
      ...{ type: 'hook-ran', hookId: hook.id, hookEvent: hook.event ?? 'PreToolUse', command, callId },
      ...{ ...result, path: occasion.path ?? null, rewrote: change !== '' },
    });
    if (hook.event !== 'TaskEnd' || result.outcome !== 'passed') return;
    const { unchanged } = counters;
    counters.unchanged = { from: unchanged?.to === sequence ? unchanged.from : sequence, to: task.row.sequence };
  });
  return fired;
}

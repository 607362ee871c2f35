import { parseCommandLine } from '@shared/domain/command-line';
import type { TaskStatus } from '@shared/domain/task-status';
import type { TaskBase } from '@shared/domain/vocabulary';
import { hasCode } from '@shared/errors';
import type { ExecScope, PinnedBase, Worktree } from '@shared/workers/exec';
import { In, Not } from 'typeorm';
import { enforceCap } from '../projects/disk-use';
import { readSettings } from '../settings';
import { meetsUnapprovedScripts } from '../tools/package-scripts';
import { findSetupRefusal } from '../tools/set-up-command';
import { runCommand } from './commands';
import { execScope, type TaskContext, type TaskRun, unlessStopped } from './context';
import type { TaskRecord } from './record';

/** In these, a task may be on its way to a slot that was prepared for it. */
const beforeWorktree: TaskStatus[] = [
  'queued',
  'analyzing',
  'clarifying',
  'awaitingToolApproval',
  'awaitingPlanApproval',
  'approved',
];

/** The preparations under way, by task. They never reject. */
const preparations = new Map<string, Promise<void>>();

/** For work that nobody waits for, and that only saves time or space. */
function logFailure({ log, ref }: TaskContext, operation: string): (error: unknown) => void {
  return (error) => {
    if (!hasCode(error, 'CANCELLED', 'PROCESS_EXITED'))
      log.failure({ module: 'tasks', operation, task: ref.id }, error);
  };
}

function trimMeanwhile(context: TaskContext): void {
  enforceCap(context, context.ref.tenant).catch(logFailure(context, 'enforceCap'));
}

async function prepareSlot(run: TaskRun, record: TaskRecord): Promise<void> {
  if ((await run.store.transact(run.ref.tenant, readSettings)).worktreeCapMb === 0) return;
  const othersWaiting = await run.store.transact(run.ref.tenant, ({ tasks }) =>
    tasks.count({ projectId: record.project.id, id: Not(run.ref.id), status: In(beforeWorktree) }),
  );
  await run.supervisor.exec(null).call('prepareSlot', { scope: execScope(run, record), othersWaiting });
  trimMeanwhile(run);
}

/** Returns at once. It uses the shared worker, because the task's own ends as soon as the plan waits for a person. */
export function prepareWorktreeMeanwhile(run: TaskRun, record: TaskRecord): void {
  const { id } = run.ref;
  if (record.project.trust === 'read-only' || record.row.options.inPlace || preparations.has(id)) return;
  const preparation = prepareSlot(run, record).catch(logFailure(run, 'prepareSlot'));
  preparations.set(
    id,
    preparation.finally(() => preparations.delete(id)),
  );
}

/** Returns warnings. */
async function runSetupCommand(run: TaskRun, scope: ExecScope & { worktree: Worktree }): Promise<string[]> {
  const record = await run.ledger.read(run.ref);
  const { row, project, plan } = record;
  const line = project.setupCommand;
  const needsNoPlan = row.options.checksOnly || row.mode === 'fix';
  if (line === null || !(row.planApproved || needsNoPlan)) return [];
  if (project.trust !== 'commands') {
    return ['The set-up command was not run, because this project is not trusted to run commands.'];
  }
  const command = parseCommandLine(line);
  const refusal = await findSetupRefusal(run, project, command, plan?.grant.forbiddenCommands ?? []);
  if (refusal) return [`The set-up command was not run. ${refusal.message}`];
  if (await meetsUnapprovedScripts(run, record, command, scope.worktree.baseTree))
    return [
      'The set-up command was not run, because an earlier part has changed package scripts that you have not approved.',
    ];
  const request = { ...command, callId: null, makesByProducts: true, lift: 'network', scope };
  const { passed, error } = await runCommand(run, request);
  run.signal.throwIfAborted();
  // Until the next snapshot, whatever else appeared in the worktree would count as the command's by-product too.
  await run.exec.call('snapshot', { scope });
  if (passed) return [];
  return [`The set-up command "${line}" failed, so checks may fail too. ${error?.message ?? 'See its output.'}`];
}

/** Makes a worktree that is ready to test. Safe to repeat after being cut short. */
export async function openWorktree(
  run: TaskRun,
  scope: ExecScope,
  base: TaskBase | PinnedBase,
): Promise<{ worktree: Worktree; warnings: string[] }> {
  // A second checkout beside the one under way would finish later than it.
  await unlessStopped(run, preparations.get(run.ref.id) ?? Promise.resolve());
  const { worktree, warnings } = await run.exec.call('createWorktree', { scope, base });
  return { worktree, warnings: [...warnings, ...(await runSetupCommand(run, { ...scope, worktree }))] };
}

/** Returns whether it is gone. One that cannot be removed only wastes space, so its task goes on all the same. */
export async function closeWorktree(context: TaskContext, scope: ExecScope): Promise<boolean> {
  const { supervisor, terminals, log, ref } = context;
  try {
    await terminals.withoutShellsIn(scope.taskId, () => supervisor.exec(null).call('removeWorktree', { scope }));
    trimMeanwhile(context);
    return true;
  } catch (error) {
    log.failure({ module: 'tasks', operation: 'removeWorktree', task: ref.id }, error);
    return false;
  }
}

import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { defaultMinutes, EVALUATION_PROJECT_PREFIX } from '@shared/domain/evaluation-terms';
import { hasCode, toErrorData } from '@shared/errors';
import { changeProject, openProject } from '../projects/projects';
import { writePatch } from '../tasks/artifacts';
import { createTask } from '../tasks/create';
import type { TaskRef } from '../tasks/ledger';
import { closedPaths } from './closed-paths';
import type { Case, EvaluationContext, EvaluationRun } from './context';
import { changeCase, notBegun } from './records';
import { suiteCase } from './suite-cases';
import { instanceCase } from './swebench-cases';
import type { CaseRow } from './tables';
import { driveUnattended } from './unattended';
import { clearWorkspace, eraseWorkspace, workspaceFolder } from './workspace';

export const SCRIPTED_MODEL = 'Scripted reference solutions';

async function createCaseTask(run: EvaluationRun, work: Case, projectId: string, root: string): Promise<TaskRef> {
  const { store, tenant, caller, evaluation } = run;
  const isScripted = evaluation.kind === 'harnessTest';
  const { openedAt } = await openProject(run, tenant, root, projectId);
  await store.transact(tenant, (tables) =>
    changeProject(tables, projectId, { demo: isScripted, trust: 'commands', trustChosenAt: openedAt }),
  );
  const { goal, issue, checks, title } = work;
  const request = { projectId, goal, issue, checks, title, profile: evaluation.options.profile, approvePlan: true };
  return createTask(run, caller, request, {
    supervised: true,
    prepare: ({ row }) => Promise.resolve(void (isScripted && (row.model.name = SCRIPTED_MODEL))),
  });
}

/** Its work would otherwise pass for that of the model which the run names. */
async function noteFallback({ store, tenant }: EvaluationRun, { id: taskId }: TaskRef): Promise<string | null> {
  const event = await store.transact(tenant, ({ events }) => events.first({ taskId, type: 'model-switched' }));
  return event?.body.type === 'model-switched' ? `The fallback "${event.body.model}" did some of it.` : null;
}

async function attempt(run: EvaluationRun, row: CaseRow, projectId: string): Promise<Partial<CaseRow>> {
  const { exec, ledger, actions, caller, evaluation, signal } = run;
  const { swebench, options } = evaluation;
  const work = await (swebench ? instanceCase(run, swebench, row.id) : suiteCase(run, row.id));
  if ('skipped' in work) return { state: 'skipped', note: work.skipped };
  const root = path.join(workspaceFolder(run, projectId), work.folderName);
  try {
    signal.throwIfAborted();
    await exec.call('createEvaluationProject', { root, env: caller.commandEnv, source: work.source });
  } catch (error) {
    signal.throwIfAborted();
    // One repository that cannot be had says nothing of the next.
    if (!swebench || !hasCode(error, 'GIT_OPERATION_FAILED', 'CANCELLED')) throw error;
    return { state: 'skipped', note: toErrorData(error).message };
  }

  const ref = await createCaseTask(run, work, projectId, root);
  await changeCase(run, row, { taskId: ref.id });
  closedPaths.set(ref.id, work.closedPaths);
  try {
    const startedAt = performance.now();
    const minutes = options.minutes ?? defaultMinutes[swebench ? 'swebench' : 'suite'];
    const { refusals, note } = await driveUnattended(run, ref, minutes);
    const durationMs = Math.round(performance.now() - startedAt);
    const record = await ledger.read(ref);
    const patch = await writePatch(actions.contextFor({ caller, ref }));
    signal.throwIfAborted();
    const verdict = await work.conclude(record, patch);
    const { rounds, inputTokens, outputTokens, costUsd } = record.row.usage;
    return {
      ...verdict,
      ...{ patch, refusals, rounds, inputTokens, outputTokens, durationMs },
      note: [note, verdict.note, await noteFallback(run, ref)].filter(Boolean).join(' ') || null,
      costUsd: costUsd > 0 || record.row.model.prices ? costUsd : null,
    };
  } finally {
    closedPaths.delete(ref.id);
  }
}

/** Files that cannot be removed only waste space, and must cost neither a result nor the next run. */
function logLeftover({ log }: EvaluationContext, project: string): (error: unknown) => void {
  return (error) => log.failure({ module: 'tasks', operation: 'clearWorkspace', project }, error);
}

/** Makes a case that was cut short wait again, as if it had never begun. */
export async function undoCase(context: EvaluationContext, row: CaseRow): Promise<void> {
  if (row.projectId) await eraseWorkspace(context, row.projectId).catch(logLeftover(context, row.projectId));
  await changeCase(context, row, notBegun);
}

/** Leaves the case done or, if it throws, running. */
export async function runCase(run: EvaluationRun, row: CaseRow): Promise<void> {
  const projectId = `${EVALUATION_PROJECT_PREFIX}${randomUUID()}`;
  await changeCase(run, row, { state: 'running', projectId });
  const result = await attempt(run, row, projectId);
  await clearWorkspace(run, projectId).catch(logLeftover(run, projectId));
  await changeCase(run, row, result);
}

import { randomUUID } from 'node:crypto';
import type { Evaluation, SwebenchSource } from '@shared/domain/evaluation';
import { explainProblem } from '@shared/domain/sandbox-problems';
import { ForgeError, toErrorData } from '@shared/errors';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { IsNull, Not } from 'typeorm';
import { findSources } from '../models/choice';
import { firstModelName } from '../models/first-model';
import { refuseViewer } from '../tasks/allowed-actions';
import type { EvaluationContext, EvaluationRun } from './context';
import { addCases, changeEvaluation, findEvaluation, noTotals } from './records';
import { runCase, SCRIPTED_MODEL, undoCase } from './run-case';
import { chooseTasks } from './suite-cases';
import { checkSource, listInstanceCases } from './swebench-cases';
import { eraseWorkspace } from './workspace';

type Options = Evaluation['options'];

interface Active {
  id: string;
  /** Its reason is the status to end in, or the error that failed the run. */
  controller: AbortController;
  done: Promise<unknown>;
}

/** By tenant. Runs side by side would spoil each other's times. */
const active = new Map<string, Active>();

export function hasEvaluations(): boolean {
  return active.size > 0;
}

export function isEvaluating(tenant: string, id: string): boolean {
  return active.get(tenant)?.id === id;
}

/** A run that its broker did not live to end is still `running` on record. */
export function presentEvaluation(tenant: string, evaluation: Evaluation): Evaluation {
  const isLost = evaluation.status === 'running' && !isEvaluating(tenant, evaluation.id);
  return isLost ? { ...evaluation, status: 'interrupted' } : evaluation;
}

export async function getEvaluation({ store, tenant }: EvaluationContext, prefix: string): Promise<Evaluation> {
  return presentEvaluation(tenant, await store.transact(tenant, (tables) => findEvaluation(tables, prefix)));
}

async function undoUnfinished(context: EvaluationContext): Promise<void> {
  const { store, tenant } = context;
  for (const row of await store.transact(tenant, ({ evaluationCases }) => evaluationCases.find({ state: 'running' })))
    await undoCase(context, row);
}

async function work(context: EvaluationContext, evaluation: Evaluation, controller: AbortController): Promise<void> {
  const { store, supervisor, log, tenant } = context;
  const { id, options } = evaluation;
  const { signal } = controller;
  const run: EvaluationRun = { ...context, evaluation, signal, exec: supervisor.exec(id) };
  // This ends a fetch, or the hidden tests.
  signal.addEventListener('abort', () => void supervisor.stopWorker('exec', id));
  const where = { evaluationId: id, state: 'waiting' } as const;
  const waiting = await store.transact(tenant, ({ evaluationCases }) =>
    evaluationCases.find(where, { order: { position: 'ASC' } }),
  );
  async function takeCases(): Promise<void> {
    for (let row; !signal.aborted && (row = waiting.shift());)
      await runCase(run, row).catch((error: unknown) => controller.abort(error));
  }
  await Promise.all(Array.from({ length: options.jobs ?? 1 }, takeCases));
  await supervisor.release(id);
  await undoUnfinished(context);

  const reason: unknown = signal.reason;
  await changeEvaluation(context, id, ({ totals }) => {
    if (totals.done === totals.cases) return { status: 'finished' };
    if (reason === 'cancelled' || reason === 'interrupted') return { status: reason };
    log.failure({ module: 'tasks', operation: 'evaluate' }, reason);
    return { status: 'failed', error: toErrorData(reason) };
  });
}

/** Holds the tenant's one place from before `prepare` until the run has ended. Returns once it has begun. */
function launch(context: EvaluationContext, id: string, prepare: () => Promise<Evaluation>): Promise<Evaluation> {
  const { tenant, supervisor, log } = context;
  const rival = active.get(tenant)?.id.slice(0, 8);
  if (rival) {
    throw new ForgeError('INVALID_TASK_STATE', `The evaluation ${rival} is still running.`, {
      detail: `Wait for it, or cancel it: "forgepilot eval cancel ${rival}".`,
      recoverable: true,
    });
  }
  const controller = new AbortController();
  const prepared = undoUnfinished(context).then(prepare);
  const done = prepared
    .then(
      (evaluation) => work(context, evaluation, controller),
      () => supervisor.release(id),
    )
    .catch((error: unknown) => log.failure({ module: 'tasks', operation: 'evaluate' }, error))
    .finally(() => active.delete(tenant));
  active.set(tenant, { id, controller, done });
  return prepared.catch(async (error: unknown) => {
    await done;
    throw error;
  });
}

/** Where the roles have different models, the score is of all of them. */
async function nameModels({ store, caller }: EvaluationContext, own: string | undefined): Promise<string> {
  const names = new Set([await firstModelName(store, caller, own)]);
  for (const duty of ['coder', 'reviewer'] as const) {
    const [first] = await findSources(store, caller, { duty, own });
    if (first) names.add(first.model);
  }
  return [...names].join(' + ');
}

/** What a run needs of the machine and of the model, asked again when it is resumed. */
async function findMeans(
  context: EvaluationContext,
  kind: Evaluation['kind'],
  { profile, unconfined }: Options,
): Promise<Pick<Evaluation, 'model' | 'sandbox'>> {
  const { mechanism, problem } = await probeSandbox(context.caller.commandEnv.PATH);
  const sandbox = mechanism?.name ?? null;
  if (kind === 'harnessTest') {
    if (profile === undefined) return { model: SCRIPTED_MODEL, sandbox };
    throw new ForgeError('INVALID_INPUT', 'A scripted run uses no model.', { detail: 'Leave out one of the two.' });
  }
  if (problem && !unconfined) {
    const { message, detail } = explainProblem(problem);
    throw new ForgeError('PROCESS_START_FAILED', `An evaluation runs a model's code unattended. ${message}`, {
      detail: `${detail} On a machine that you can spare, --unconfined runs it without a sandbox.`,
      recoverable: true,
      context: { needsSandbox: true },
    });
  }
  return { model: await nameModels(context, profile), sandbox };
}

export function startEvaluation(
  context: EvaluationContext,
  { scripted, swebench: given, ...options }: Options & { scripted?: boolean; swebench?: SwebenchSource },
): Promise<Evaluation> {
  const { store, supervisor, tenant } = context;
  const id = randomUUID();
  return launch(context, id, async () => {
    const kind = given ? 'predictions' : scripted ? 'harnessTest' : 'score';
    const swebench = given ? await checkSource(given) : null;
    const means = await findMeans(context, kind, options);
    const cases = swebench
      ? await listInstanceCases(supervisor.exec(id), swebench, means.model, options.only)
      : chooseTasks(options.only).map((task) => ({ id: task.id }));
    const fresh = { status: 'running', totals: noTotals, error: null, revision: 0 } as const;
    const createdAt = new Date().toISOString();
    await store.transact(tenant, ({ evaluations }) =>
      evaluations.insert({ id, kind, options, swebench, createdAt, ...means, ...fresh }),
    );
    await addCases(context, id, cases);
    return getEvaluation(context, id);
  });
}

export async function resumeEvaluation(context: EvaluationContext, prefix: string): Promise<Evaluation> {
  const { id, kind, status, options, model } = await getEvaluation(context, prefix);
  if (status === 'finished')
    throw new ForgeError('INVALID_TASK_STATE', 'This evaluation has finished.', { detail: 'Start a new one.' });
  return launch(context, id, async () => {
    const means = await findMeans(context, kind, options);
    if (means.model !== model) {
      throw new ForgeError('INVALID_INPUT', `This evaluation is of ${model}, and would go on with ${means.model}.`, {
        detail: 'Choose the same model again, or start a new one.',
      });
    }
    return changeEvaluation(context, id, ({ sandbox }) => ({
      status: 'running',
      error: null,
      sandbox: sandbox && means.sandbox,
    }));
  });
}

export async function cancelEvaluation(context: EvaluationContext, prefix: string): Promise<Evaluation> {
  refuseViewer(context.caller.identity.role, 'cancel an evaluation');
  const { id } = await getEvaluation(context, prefix);
  const running = active.get(context.tenant);
  if (running?.id === id) {
    running.controller.abort('cancelled');
    await running.done;
  }
  return getEvaluation(context, id);
}

/** For a broker that stops. It must come while tasks can still be cancelled. */
export async function interruptEvaluations(): Promise<void> {
  await Promise.all([...active.values()].map(({ controller, done }) => (controller.abort('interrupted'), done)));
}

export async function removeEvaluation(context: EvaluationContext, prefix: string): Promise<void> {
  const { store, tenant } = context;
  const { id, status } = await getEvaluation(context, prefix);
  if (status === 'running')
    throw new ForgeError('INVALID_TASK_STATE', 'This evaluation is running.', { detail: 'Cancel it first.' });
  const begun = await store.transact(tenant, ({ evaluationCases }) =>
    evaluationCases.find({ evaluationId: id, projectId: Not(IsNull()) }),
  );
  for (const { projectId } of begun) if (projectId) await eraseWorkspace(context, projectId);
  await store.transact(tenant, ({ evaluations }) => evaluations.delete({ id }));
}

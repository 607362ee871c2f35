import type { Caller } from '@shared/domain/caller';
import type { ModelDuty } from '@shared/domain/model-terms';
import { type AgentRole, agentRoles } from '@shared/domain/vocabulary';
import { toErrorData } from '@shared/errors';
import { In } from 'typeorm';
import { type Choice, connectTo, findSources, type Need, type Source } from '../models/choice';
import { noModel, unavailable } from '../models/connection';
import type { TaskRow } from '../store/rows';
import type { Store } from '../store/store';
import { type TaskRun, unlessStopped } from './context';

/** The model of each task's innermost turn under way. */
const inUse = new Map<string, Choice>();
/** What each drive of a task has learnt. Once the task has waited for a person, every model gets a new chance. */
const drives = new WeakMap<AbortSignal, { failed: Set<string>; hasWarned: boolean }>();

function driveOf({ signal }: TaskRun): { failed: Set<string>; hasWarned: boolean } {
  const drive = drives.get(signal) ?? { failed: new Set<string>(), hasWarned: false };
  drives.set(signal, drive);
  return drive;
}

/** A summary can be asked for while the task waits, and then belongs to the role that spoke last. */
async function parentOf(store: Store, caller: Caller, taskId: string, duty: ModelDuty): Promise<Need['parent']> {
  const working = inUse.get(taskId);
  if (working || duty !== 'summariser') return working?.profile?.name;
  const purpose = In(agentRoles.filter((role) => role !== 'researcher'));
  const last = await store.transact(caller.identity.tenant, ({ modelRequests }) =>
    modelRequests.first({ taskId, purpose }, { number: 'DESC' }),
  );
  return last?.profile;
}

export async function sourcesForTask(
  store: Store,
  caller: Caller,
  { id, options }: TaskRow,
  duty: ModelDuty,
): Promise<Source[]> {
  return findSources(store, caller, { duty, own: options.profile, parent: await parentOf(store, caller, id, duty) });
}

/** Refuses to send a task's code somewhere new without a word. */
export function requireSameServer({ model: former }: TaskRow, { model, profile }: Choice): void {
  if (!profile || !former.environmentServer || former.environmentServer === model.baseUrl) return;
  throw unavailable(
    `This task used ${former.name} at ${former.environmentServer}, from variables that are no longer set.`,
    `Resume with them set. Resuming without them goes on with ${model.model} at ${model.baseUrl}.`,
  );
}

/** The model for a role's next turn, and then its fallbacks. Null for the demo's scripted one. */
export async function sourcesForTurn(run: TaskRun, role: AgentRole): Promise<[Source, ...Source[]] | null> {
  const row = await run.ledger.row(run.ref);
  if (row.model.scripted) return null;
  const all = await sourcesForTask(run.store, run.caller, row, role === 'analyst' ? 'planner' : role);
  const untried = all.filter((source) => !source || !driveOf(run).failed.has(source.name));
  // The user must hear of the lost variables, so no fallback may hide that.
  const [first, ...rest] = (untried.length > 0 ? untried : all).slice(0, row.model.environmentServer ? 1 : undefined);
  if (first === undefined) throw noModel();
  return [first, ...rest];
}

/** The task shows this model, and the limits on cost go by its prices. */
function adopt(run: TaskRun, choice: Choice): Promise<void> {
  const { model, profile, prices } = choice;
  const drive = driveOf(run);
  return run.ledger.change(run.ref, (task) => {
    requireSameServer(task.row, choice);
    const environmentServer = profile ? null : model.baseUrl;
    task.row.model = { name: model.model, provider: model.provider, scripted: false, environmentServer, prices };
    if (!model.rawFolder || drive.hasWarned) return;
    drive.hasWarned = true;
    const message = `Debug mode keeps every request, with your code, in ${model.rawFolder}.`;
    task.emit({ type: 'notice', notice: 'rawRequests', message });
  });
}

/** Has the task use a model for the length of `work`. After a subagent's turn it is back on its parent's. */
export async function withModel<Value>(
  run: TaskRun,
  source: Source,
  work: (choice: Choice) => Promise<Value>,
): Promise<Value> {
  const { id } = run.ref;
  // A locked keychain waits for its password.
  const choice = await unlessStopped(run, connectTo(run, run.caller, source));
  await adopt(run, choice);
  const parent = inUse.get(id);
  inUse.set(id, choice);
  try {
    return await work(choice);
  } finally {
    inUse.delete(id);
    if (parent) {
      inUse.set(id, parent);
      await adopt(run, parent);
    }
  }
}

export async function noteSwitch(
  run: TaskRun,
  role: AgentRole,
  failed: string,
  model: string,
  error: unknown,
): Promise<void> {
  driveOf(run).failed.add(failed);
  const cause = toErrorData(error).message;
  await run.ledger.change(run.ref, (task) => task.emit({ type: 'model-switched', role, failed, model, cause }));
}

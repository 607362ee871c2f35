import { api, type BrokerProtocol } from '@shared/api';
import type { AuditEntry } from '@shared/domain/audit';
import type { Caller } from '@shared/domain/caller';
import { hasCode, toErrorData } from '@shared/errors';
import type { ApiServices } from '../api/context';
import { findLanding } from '../landing/record';
import type { TaskRecord } from '../tasks/record';
import { type Deed, describeAnswer, describeTaking, entryOf, type Params } from './decisions';

type Method = keyof BrokerProtocol;

/** Stopping and undoing must stay possible when the log cannot be written. */
const needsNoRecord = new Set([
  'tasks.pause',
  'tasks.cancel',
  'tasks.rollback',
  'landing.cancel',
  'groups.pause',
  'groups.cancel',
  'groups.undo',
  'sandbox.stopJob',
  'git.cancel',
  'terminals.kill',
  'terminals.close',
  'tokens.revoke',
]);

const takesChange = new Set<Method>(['tasks.apply', 'branches.commit', 'branches.keep', 'branches.cherryPick']);

function describeTaskDeed(task: TaskRecord, method: Method, params: Params, details: Params): Deed | null {
  if (takesChange.has(method)) return describeTaking(task, method, details);
  // Starting a group approves the plan.
  const startsGroup = method === 'groups.startTeam' || method === 'groups.startAttempts';
  if (startsGroup && task.row.waitingFor?.kind !== 'plan') return null;
  const isApproval = startsGroup || method === 'tasks.approve';
  // A message to a task that waits for approval is a rejection.
  if (method === 'tasks.send') return describeAnswer(task, false, details);
  if (!isApproval && method !== 'tasks.reject') return null;
  // The answer must go to what is recorded here, and not to whatever the task asks a moment later.
  params.seen ??= task.row.sequence;
  return params.seen === task.row.sequence
    ? describeAnswer(task, isApproval, startsGroup ? { by: method, ...details } : details)
    : null;
}

/** What a request names need not exist. Its handler says so, and the record of the attempt stays. */
function unlessUnknown(error: unknown): null {
  if (hasCode(error, 'TASK_NOT_FOUND', 'INVALID_INPUT')) return null;
  throw error;
}

async function describe(services: ApiServices, caller: Caller, method: Method, params: Params): Promise<AuditEntry> {
  const { ledger, store } = services;
  const { tenant } = caller.identity;
  // What is typed into a terminal can be a password, so not even a refusal records it.
  const { taskId, projectId, seen, keystrokes, ...details } = params;
  ledger.redactor.remember(caller.model.apiKey);
  // The path of a webhook or a bot can be its credential.
  if (method.startsWith('notify.') && typeof details.url === 'string')
    details.url = URL.parse(details.url.trim())?.origin ?? '[not a URL]';
  const task =
    typeof taskId === 'string' && (await ledger.resolve(tenant, taskId).then((ref) => ledger.read(ref), unlessUnknown));
  if (task) {
    const usual: Deed = { action: method, resource: task.project.path, decision: 'allow', details };
    return entryOf(ledger.redactor, task.row.id, describeTaskDeed(task, method, params, details) ?? usual);
  }

  const { landingId } = details;
  const { project, landing } = await store.transact(tenant, async (tables) => {
    const landing = typeof landingId === 'string' ? await findLanding(tables, landingId).catch(unlessUnknown) : null;
    const id = landing?.projectId ?? projectId;
    return { landing, project: typeof id === 'string' ? await tables.projects.first({ id }) : null };
  });
  return entryOf(ledger.redactor, null, {
    action: method,
    resource: project?.path ?? [taskId, projectId, details.name].find((name) => typeof name === 'string') ?? '',
    decision: 'allow',
    details: { ...details, ...(landing && { taskIds: landing.tasks.map(({ id }) => id) }) },
  });
}

/** `admit` rejects where the caller's role forbids the request, and otherwise gives the work that carries it out. */
export async function auditRequest(
  services: ApiServices,
  caller: Caller,
  { method, params }: { method: Method; params: unknown },
  admit: () => Promise<() => unknown>,
): Promise<unknown> {
  const { audit, log } = services;
  const { identity } = caller;
  let entry: AuditEntry | undefined;
  const described = async (): Promise<AuditEntry> =>
    (entry ??= await describe(services, caller, method, params as Params));
  async function recordIfPossible(outcome: Partial<AuditEntry> = {}): Promise<void> {
    if (!(await audit.tryRecord(identity, { ...(await described()), ...outcome })))
      log.info({ module: 'api', operation: `${method}.unrecorded`, errorCode: 'IO_ERROR' });
  }

  let [isAdmitted, isUnderWay] = [false, false];
  try {
    const work = await admit();
    isAdmitted = true;
    if (api[method].onlyLooks) return await work();
    await (needsNoRecord.has(method) ? recordIfPossible() : audit.record(identity, await described()));
    isUnderWay = true;
    return await work();
  } catch (error) {
    const { code, message } = toErrorData(error);
    const isRefusal = code === 'TOOL_NOT_ALLOWED' || (code === 'PATH_OUTSIDE_WORKSPACE' && !isAdmitted);
    // The record came first, so without this the log would show a deed that was never done.
    if (isRefusal || isUnderWay)
      await recordIfPossible({ decision: isRefusal ? 'deny' : 'failed', reason: `${code}: ${message}` }).catch(
        () => {},
      );
    throw error;
  }
}

// How the log words what people decide.
import type { AuditEntry } from '@shared/domain/audit';
import type { AuditDecision } from '@shared/domain/audit-terms';
import type { Redactor } from '../gate/redact';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

export type Params = Record<string, unknown>;

export interface Deed {
  action: string;
  resource: string;
  decision: AuditDecision;
  details: Params;
}

/** A key is never recorded. Nor are prompts and contents, because nothing can be taken out of the log again. */
const withheld = /(key|token|secret|password)$|^(goal|text|content|answers|issue|criteria|title)$/i;

const isAddress = (name: string, value: string): boolean =>
  name === 'baseUrl' ||
  (name === 'proxy' && /[@?]/.test(value)) ||
  // A git remote's can also be a folder, or have a user's name for ssh.
  ((name === 'url' || name === 'location') && /^\s*https?:|:\/\/[^/@]*:.*@/i.test(value));

/** A mistyped address may hold a password, and is recorded before it is refused. */
function bareUrl(text: string): string {
  const url = URL.parse(text.trim());
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname : '[not a URL]';
}

export function entryOf(redactor: Redactor, runId: string | null, { details, ...deed }: Deed): AuditEntry {
  const reason = JSON.stringify(details, (name, value: unknown) => {
    if (withheld.test(name) && (typeof value === 'string' || Array.isArray(value))) return '[not recorded]';
    // An MCP server's may hold a secret anywhere. It is recorded once they are out of it.
    if (name === 'definition') return '[not recorded]';
    // A key may be pasted where the name of its variable belongs.
    if (/variable$/i.test(name) && typeof value === 'string' && !/^[A-Z_][A-Z\d_]*$/.test(value))
      return '[not recorded]';
    // Here already, because JSON's escapes would hide a secret from the mask.
    return typeof value === 'string' ? redactor.redact(isAddress(name, value) ? bareUrl(value) : value) : value;
  });
  return { runId, ...deed, reason: reason === '{}' ? '' : reason };
}

/** The answer to what the task waits for, with all that it consents to. Null if no plan and no call waits. */
export function describeAnswer({ row, plan }: TaskRecord, isApproval: boolean, params: Params): Deed | null {
  const { waitingFor } = row;
  const [verb, decision] = isApproval ? (['approve', 'approved'] as const) : (['reject', 'rejected'] as const);
  if (waitingFor?.kind === 'plan') {
    const { allow: ticked = [], ...rest } = params;
    const details = isApproval ? { ticked, ...rest, ...plan?.grant } : rest;
    return { action: `plan.${verb}`, resource: `plan ${waitingFor.version}`, decision, details };
  }
  if (waitingFor?.kind !== 'tool') return null;
  const { tool, subject, risk, why, permits } = waitingFor;
  const details = { tool, risk, why, ...(isApproval && { scope: 'once', permits }), ...params };
  return { action: `call.${verb}`, resource: subject, decision, details };
}

/** An apply or a commit, with the exact change that it is of. */
export function describeTaking({ row, project, patch }: TaskRecord, action: string, params: Params): Deed {
  const details = { ...params, tree: patch?.tree, excluded: row.excluded, of: patch?.changes.map(({ path }) => path) };
  return { action, resource: project.path, decision: 'approved', details };
}

function record({ audit, ledger, caller, ref }: TaskRun, deed: Deed): Promise<void> {
  return audit.record(caller.identity, entryOf(ledger.redactor, ref.id, deed));
}

/** For a plan that nobody was asked about: approved in advance, or taken over from the task that this one continues. */
export async function auditPlanInAdvance(run: TaskRun, { plan }: TaskRecord): Promise<void> {
  const approval = await run.store.transact(run.ref.tenant, ({ events }) =>
    events.first({ taskId: run.ref.id, type: 'plan-approved' }, { sequence: 'DESC' }),
  );
  if (!plan || approval?.body.type !== 'plan-approved' || !approval.body.inAdvance) return;
  const details = { inAdvance: true, ...plan.grant };
  await record(run, { action: 'plan.approve', resource: `plan ${plan.version}`, decision: 'approved', details });
}

export function auditApplyInAdvance(run: TaskRun, task: TaskRecord): Promise<void> {
  return record(run, describeTaking(task, 'tasks.apply', { inAdvance: true }));
}

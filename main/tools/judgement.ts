import type { Permit } from '@shared/domain/permit';
import type { ChangedScript } from '@shared/domain/task';
import type { ApprovalMode } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Effect } from '@shared/tools/define';
import { decide } from '../gate/decide';
import type { Decision, ResolvedEffect } from '../gate/facts';
import { isNetworkClosed } from '../settings';
import { type CallerContext, workspaceRoot } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { requireProjectInRoots } from '../tenants/roots';
import { readWebFacts } from '../web/rules';
import { describeEffects, resolveEffect } from './effects';
import { changedScriptsFor, digestOf } from './package-scripts';

/** `subject` names what would really be touched, with links followed. */
export type Judgement = Exclude<Decision, { verdict: 'deny' }> & { subject: string; scripts?: ChangedScript[] };

interface Occasion {
  /** Given for this call alone. */
  permits?: Permit[];
  approval?: ApprovalMode;
}

/** Puts effects before the gate. A refusal is thrown, as is any failure on the way, which thus refuses too. */
export async function judgeEffects(
  run: CallerContext,
  record: TaskRecord,
  effects: Effect[],
  { permits = [], approval = record.row.options.approval }: Occasion = {},
): Promise<Judgement> {
  const { row, project, plan } = record;
  await requireProjectInRoots(run, run.caller, project.path);
  const resolved = await Promise.all(effects.map((effect) => resolveEffect(workspaceRoot(record), effect)));
  const scripts = await changedScriptsFor(run, record, effects);
  const changed: ResolvedEffect[] = scripts.length > 0 ? [{ kind: 'scripts', digest: digestOf(scripts) }] : [];
  const onWeb = effects.filter((effect) => effect.kind === 'fetch' || effect.kind === 'search');
  const decision = decide([...resolved, ...changed], {
    trust: project.trust,
    access: project.access,
    policy: await run.policies.resolve(run.caller),
    userRole: run.caller.identity.role,
    offline: await isNetworkClosed(run.store, run.caller, project.access),
    approval,
    checks: row.options.checks,
    grant: row.planApproved && row.worktree && plan ? plan.grant : null,
    permits: [...row.permits, ...permits],
    ...(onWeb.length > 0 && { web: await readWebFacts(run, { caller: run.caller, taskId: row.id }, onWeb) }),
  });
  if (decision.verdict === 'deny') throw new ForgeError(decision.code, decision.message, { detail: decision.detail });
  const asksAboutScripts = decision.verdict === 'ask' && decision.permits.some(({ action }) => action === 'scripts');
  return { ...decision, subject: describeEffects(resolved), ...(asksAboutScripts && { scripts }) };
}

/** The gate's verdict goes on record before anything follows from it. */
export function auditVerdict(
  run: CallerContext,
  action: string,
  resource: string,
  outcome: Judgement | { code: string; message: string },
): Promise<void> {
  const [decision, reason] =
    'code' in outcome
      ? ['deny', `${outcome.code}: ${outcome.message}`]
      : [outcome.verdict, outcome.verdict === 'ask' ? `${outcome.why} (${outcome.risk} risk)` : outcome.because];
  return run.audit.record(run.caller.identity, { runId: run.ref.id, action, resource, decision, reason });
}

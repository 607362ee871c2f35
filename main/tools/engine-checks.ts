import { type Command, formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import { type ErrorData, ForgeError, hasCode, toErrorData } from '@shared/errors';
import { decide } from '../gate/decide';
import { grantOf } from '../gate/grant';
import { isNetworkClosed } from '../settings';
import type { CallerContext } from '../tasks/context';
import { ENGINE_CHECKS, requestApproval } from './approval-request';
import { auditVerdict, type Judgement, judgeEffects } from './judgement';

/** For a check that no model has called. Approving the plan allowed it, in strict mode too. */
async function judgeCheck(context: CallerContext, { program, args }: Check): Promise<Judgement | ErrorData> {
  const [record, effect] = [
    await context.ledger.read(context.ref),
    { kind: 'command', program, args, cwd: '.' } as const,
  ];
  const outcome = await judgeEffects(context, record, [effect], { approval: 'balanced' }).catch((error: unknown) => {
    if (hasCode(error, 'PROJECT_NOT_TRUSTED', 'TOOL_NOT_ALLOWED', 'COMMAND_NOT_ALLOWED')) return toErrorData(error);
    throw error;
  });
  await auditVerdict(context, 'check.run', formatCommand(effect), outcome);
  return outcome;
}

/** Where the gate asks, the task is left waiting for the user. */
export async function admitCheck(context: CallerContext, check: Check): Promise<'allowed' | 'asked' | ErrorData> {
  const outcome = await judgeCheck(context, check);
  if (!('verdict' in outcome)) return outcome;
  if (outcome.verdict === 'allow') return 'allowed';
  await context.ledger.change(context.ref, (task) => {
    const callId = `${ENGINE_CHECKS}-${task.row.sequence}`;
    requestApproval(task, { callId, tool: ENGINE_CHECKS, args: { program: check.program, args: check.args } }, outcome);
  });
  return 'asked';
}

/**
 * For a check on files that no model has written, which needs no plan, and for a part of a check that has been admitted.
 * It never asks. Returns why it may not run.
 */
export async function findCheckRefusal(context: CallerContext, { program, args }: Command): Promise<ErrorData | null> {
  const { project, plan } = await context.ledger.read(context.ref);
  const decision = decide([{ kind: 'command', program, args, cwd: '.', operands: [] }], {
    trust: project.trust,
    access: project.access,
    policy: await context.policies.resolve(context.caller),
    userRole: context.caller.identity.role,
    offline: await isNetworkClosed(context.store, context.caller, project.access),
    approval: 'balanced',
    checks: [{ kind: 'test', program, args }],
    grant: grantOf({ goal: '', steps: [] }, { forbiddenCommands: plan?.grant.forbiddenCommands }),
    permits: [],
  });
  const subject = formatCommand({ program, args });
  await auditVerdict(context, 'check.run', subject, decision.verdict === 'deny' ? decision : { ...decision, subject });
  if (decision.verdict === 'allow') return null;
  const asks = {
    code: 'APPROVAL_REQUIRED',
    message: `${subject} needs an approval.`,
    detail: 'Run it in a task.',
  } as const;
  const { code, message, detail } = decision.verdict === 'deny' ? decision : asks;
  return toErrorData(new ForgeError(code, message, { detail, recoverable: true }));
}

/** For a landing, which cannot wait for an answer. */
export async function requireChecksAllowed(context: CallerContext, checks: Check[]): Promise<void> {
  for (const check of checks) {
    const outcome = await judgeCheck(context, check);
    if (!('verdict' in outcome))
      throw new ForgeError(outcome.code, outcome.message, { detail: 'Apply the tasks one by one.' });
    if (outcome.verdict === 'allow') continue;
    const id = context.ref.id.slice(0, 8);
    throw new ForgeError('APPROVAL_REQUIRED', `Task ${id} has changed package scripts, which you have not approved.`, {
      detail: `Run its checks first, with "forgepilot recheck ${id}", which shows them.`,
      recoverable: true,
    });
  }
}

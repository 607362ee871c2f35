import { type Command, formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import { decide } from '../gate/decide';
import type { Refusal } from '../gate/facts';
import { grantOf } from '../gate/grant';
import type { CallerContext } from '../tasks/context';
import { auditVerdict } from './judgement';

/**
 * Puts the project's set-up command before the gate, as a check: it never asks. Someone who may configure has chosen it, so
 * whoever may run checks may run it, an install included.
 */
export async function findSetupRefusal(
  context: CallerContext,
  { trust, access }: Project,
  command: Command,
  forbiddenCommands: string[],
): Promise<Refusal | null> {
  const { role } = context.caller.identity;
  const policy = await context.policies.resolve(context.caller);
  const { allow, maxCostUsd } = policy.roles[role];
  const ownRole = { allow: allow.includes('check') ? [...allow, 'command' as const] : [], maxCostUsd };
  const decision = decide([{ kind: 'command', ...command, cwd: '.', operands: [] }], {
    trust,
    access,
    policy: { ...policy, roles: { ...policy.roles, [role]: ownRole } },
    userRole: role,
    approval: 'balanced',
    grant: grantOf({ goal: '', steps: [] }, { forbiddenCommands }),
    checks: [{ kind: 'build', ...command }],
    permits: [],
    // Offline, it runs without the network.
    offline: false,
  });
  const subject = formatCommand(command);
  await auditVerdict(context, 'setup.run', subject, decision.verdict === 'deny' ? decision : { ...decision, subject });
  return decision.verdict === 'deny' ? decision : null;
}

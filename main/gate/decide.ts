import { formatCommand } from '@shared/domain/command-line';
import type { Grant } from '@shared/domain/plan';
import type { Check } from '@shared/domain/project';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import type { ToolRequest } from '@shared/domain/task';
import type { ApprovalMode, TrustLevel, UserRole } from '@shared/domain/vocabulary';
import type { ErrorCode } from '@shared/errors';
import type { Effect } from '@shared/tools/define';
import { classifyCommand } from './command-risk';
import { fileMatcher } from './grant';

export interface Permissions {
  trust: TrustLevel;
  userRole: UserRole;
  approval: ApprovalMode;
  /** Null until the plan is approved. */
  grant: Grant | null;
  checks: Check[];
}

export type Decision =
  | { verdict: 'allow' }
  | ({ verdict: 'ask' } & Pick<ToolRequest, 'risk' | 'why'>)
  | { verdict: 'deny'; code: ErrorCode; message: string; detail: string };

const allow: Decision = { verdict: 'allow' };
const ask = (risk: ToolRequest['risk'], why: ToolRequest['why']): Decision => ({ verdict: 'ask', risk, why });
const deny = (code: ErrorCode, message: string, detail: string): Decision => ({
  verdict: 'deny',
  code,
  message,
  detail,
});

function decideCommand(
  effect: Effect & { kind: 'command' },
  grant: Grant,
  { approval, checks }: Permissions,
): Decision {
  const line = formatCommand(effect);
  // The same words run other code in another folder.
  const atRoot = effect.cwd === '.';
  if (atRoot && checks.some((check) => formatCommand(check) === line)) {
    return approval === 'strict' ? ask('low', 'strictMode') : allow;
  }
  switch (classifyCommand(effect)) {
    case 'shellString':
      return deny(
        'COMMAND_NOT_ALLOWED',
        'Commands run without a shell.',
        'Give the program alone, and each argument as its own string. Make one call for each command.',
      );
    case 'critical':
      return deny('COMMAND_NOT_ALLOWED', `${effect.program} is never run by a task.`, 'Tell the user if it is needed.');
    case 'high':
      return ask('high', 'highRiskCommand');
    case 'ordinary':
      if (!atRoot || !grant.commands.includes(line)) return ask('medium', 'unplannedCommand');
      return approval === 'strict' ? ask('medium', 'strictMode') : allow;
  }
}

function decideEffect(effect: Effect, permissions: Permissions): Decision {
  const { trust, userRole, approval, grant } = permissions;
  if ('path' in effect && isSensitivePath(effect.path)) {
    return deny(
      'SENSITIVE_FILE_ACCESS_DENIED',
      `${effect.path} may hold secrets.`,
      'Go on without it, or ask the user.',
    );
  }
  if (effect.kind === 'read') return allow;

  if (!grant)
    return deny('PLAN_NOT_APPROVED', 'Nothing is changed or run before a plan is approved.', 'Submit a plan.');
  if (userRole === 'viewer')
    return deny('TOOL_NOT_ALLOWED', 'A viewer can change nothing.', 'Tell the user, and stop.');
  const runs = effect.kind === 'command' || effect.kind === 'check';
  if (trust === 'read-only' || (runs && trust !== 'commands')) {
    const message = `The user has not trusted this project for ${runs ? 'commands' : 'edits'}.`;
    return deny('PROJECT_NOT_TRUSTED', message, 'Go on without it, and say what you could not do.');
  }

  switch (effect.kind) {
    case 'delete':
      return ask('high', 'deletion');
    case 'write':
      if (approval === 'strict') return ask('medium', 'strictMode');
      return approval === 'auto' || fileMatcher(grant)(effect.path) ? allow : ask('medium', 'unplannedFile');
    case 'check':
      return approval === 'strict' ? ask('low', 'strictMode') : allow;
    case 'command':
      return decideCommand(effect, grant, permissions);
  }
}

/** The gate. Paths must be resolved already. The strictest verdict among a call's effects wins. */
export function decide(effects: Effect[], permissions: Permissions): Decision {
  const decisions = effects.map((effect) => decideEffect(effect, permissions));
  return (
    decisions.find(({ verdict }) => verdict === 'deny') ?? decisions.find(({ verdict }) => verdict === 'ask') ?? allow
  );
}

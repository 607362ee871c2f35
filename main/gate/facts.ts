import type { ProjectAccess } from '@shared/domain/access';
import type { Permit } from '@shared/domain/permit';
import type { Grant } from '@shared/domain/plan';
import type { Policy } from '@shared/domain/policy';
import type { Check } from '@shared/domain/project';
import type { ToolRequest } from '@shared/domain/task';
import type { ApprovalMode, TrustLevel, UserRole } from '@shared/domain/vocabulary';
import type { ErrorCode } from '@shared/errors';
import type { Effect } from '@shared/tools/define';

export interface WebFacts {
  enabled: boolean;
  privateHosts: string[];
  searchUrl: string | null;
  /** Whether the call's address or query does. */
  holdsSecret: boolean;
}

export interface Permissions {
  trust: TrustLevel;
  userRole: UserRole;
  approval: ApprovalMode;
  /** Null until the plan is approved. */
  grant: Grant | null;
  checks: Check[];
  access: ProjectAccess;
  policy: Policy;
  /** Ticked on the plan, or given for this task or this call. */
  permits: Permit[];
  offline: boolean;
  /** Looked up only for a call that uses the web. */
  web?: WebFacts;
}

/** An argument taken as a path, with links followed. `path` is null where it leads out of the project. */
export interface Operand {
  index: number;
  path: string | null;
  /** Nothing on the disk has this name, so it may be a pattern, a number or a revision. */
  isMissing?: boolean;
}

/** An effect together with all that had to be looked up about it, so that the gate itself reads nothing. */
export type ResolvedEffect =
  | Exclude<Effect, { kind: 'command' }>
  | (Extract<Effect, { kind: 'command' }> & { operands: Operand[] })
  /** The call would run package scripts that the task has changed. */
  | { kind: 'scripts'; digest: string };

export interface Refusal {
  code: ErrorCode;
  message: string;
  detail: string;
}

export type Question = Pick<ToolRequest, 'risk' | 'why' | 'commandKind'>;

export type Decision =
  /** `because` is for the audit log. */
  | { verdict: 'allow'; because: string }
  | ({ verdict: 'ask'; permits: Permit[] } & Question)
  | ({ verdict: 'deny' } & Refusal);

// The product's closed lists. They stand apart from the schemas so that thin clients can use them without typebox.

export const trustLevels = ['read-only', 'write', 'commands'] as const;
export type TrustLevel = (typeof trustLevels)[number];

export const taskModes = ['execute', 'analyze', 'plan', 'review', 'fix', 'test', 'refactor', 'docs'] as const;
export type TaskMode = (typeof taskModes)[number];

export const approvalModes = ['strict', 'balanced', 'auto'] as const;
export type ApprovalMode = (typeof approvalModes)[number];

export const taskBases = ['current', 'head'] as const;
export type TaskBase = (typeof taskBases)[number];

/** In the order in which checks run. */
export const checkKinds = ['format', 'lint', 'typecheck', 'build', 'test'] as const;
export type CheckKind = (typeof checkKinds)[number];

export const riskLevels = ['low', 'medium', 'high', 'critical'] as const;
export type RiskLevel = (typeof riskLevels)[number];

export const agentRoles = ['planner', 'coder', 'reviewer', 'analyst', 'researcher'] as const;
export type AgentRole = (typeof agentRoles)[number];

/** What a request to a model is for. */
export const modelPurposes = [...agentRoles, 'summariser', 'embedding', 'vision'] as const;

export const reasoningLevels = ['off', 'low', 'medium', 'high'] as const;
export type ReasoningLevel = (typeof reasoningLevels)[number];

export const userRoles = ['viewer', 'developer', 'operator', 'admin'] as const;
export type UserRole = (typeof userRoles)[number];

/** What a role can be allowed. Changing trust, access and settings is `configure`. */
export const abilities = ['read', 'edit', 'check', 'command', 'configure'] as const;
export type Ability = (typeof abilities)[number];

export const sandboxLevels = ['read-only', 'workspace-write', 'container', 'full-access'] as const;
export type SandboxLevel = (typeof sandboxLevels)[number];

/** How long an approval holds. */
export const approvalScopes = ['once', 'task', 'project'] as const;
export type ApprovalScope = (typeof approvalScopes)[number];

export const providers = ['ollama', 'openai', 'anthropic'] as const;
export type Provider = (typeof providers)[number];

export const workerKinds = ['indexer', 'agent', 'exec'] as const;
export type WorkerKind = (typeof workerKinds)[number];

/** Whether a task in this mode sets out to change files, and so needs a trusted project from the start. */
export function modeEdits(mode: TaskMode): boolean {
  return mode !== 'analyze' && mode !== 'plan' && mode !== 'review';
}

/** Why the engine ran a command that is no evidence for the task's files. */
export const runPurposes = ['baseline', 'affected', 'failedTests', 'withoutChange'] as const;
export type RunPurpose = (typeof runPurposes)[number];

/**
 * Shells have an exec worker to themselves, under this name in place of a task's id, so no diff delays an echo. It runs
 * only while a shell does, which is how another build tells that a broker has shells.
 */
export const TERMINAL_WORKER = 'terminals';

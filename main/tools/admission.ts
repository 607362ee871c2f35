import { formatCommand } from '@shared/domain/command-line';
import type { UserRole } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { resolveWorkspaceEntry, resolveWorkspacePath } from '@shared/node/workspace-path';
import { findTool, toolsOfferedTo } from '@shared/tools';
import type { Effect, Tool } from '@shared/tools/define';
import { decide, type Decision } from '../gate/decide';
import type { ToolCallRow } from '../store/rows';
import { workspaceRoot } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { findProblems } from '../validation';
import type { CallLabel } from './call-log';

/** A call that is well formed and that its role may make. */
export interface ValidCall {
  tool: Tool;
  args: Record<string, unknown>;
  label: CallLabel;
}

/** `subject` names what would really be touched, with links followed. */
export type Judgement = Exclude<Decision, { verdict: 'deny' }> & { subject: string };

function parseArguments({ name, arguments: text }: ToolCallRow): unknown {
  try {
    // Many models write null for an optional argument that they mean to leave out.
    return JSON.parse(text.trim() || '{}', (_key, value: unknown) => value ?? undefined) ?? {};
  } catch (cause) {
    throw new ForgeError('INVALID_INPUT', `The arguments of ${name} are not JSON: ${(cause as Error).message}.`, {
      detail: 'Call it again with one JSON object.',
    });
  }
}

function describeEffect(effect: Effect): string {
  if (effect.kind === 'check') return effect.check;
  if (effect.kind !== 'command') return effect.path;
  return effect.cwd === '.' ? formatCommand(effect) : `${formatCommand(effect)} (in ${effect.cwd})`;
}

export function validateCall(call: ToolCallRow): ValidCall {
  const tool = findTool(call.name);
  if (!tool?.roles.includes(call.role)) {
    const cause = tool ? `The ${call.role} may not use ${call.name}.` : `There is no tool "${call.name}".`;
    const offered = toolsOfferedTo(call.role).map(({ name }) => name);
    throw new ForgeError('TOOL_NOT_ALLOWED', cause, { detail: `Use one of: ${offered.join(', ')}.` });
  }
  const parsed = parseArguments(call);
  const problems = findProblems(tool.parameters, parsed);
  if (problems) {
    throw new ForgeError('INVALID_INPUT', `The arguments of ${call.name} are wrong: ${problems}.`, {
      detail: 'Nothing was done. Correct them and call it again.',
    });
  }
  // Only declared arguments go on, so that the user is never asked to approve a field that does nothing.
  const args = Object.fromEntries(
    Object.entries(parsed as object).filter(([name]) => Object.hasOwn(tool.parameters.properties, name)),
  );
  const subject = tool.subject?.(args) ?? tool.effects(args).map(describeEffect).join(', ');
  return { tool, args, label: { subject, reason: String(args.reason ?? '') } };
}

async function resolveEffect(root: string, effect: Effect): Promise<Effect> {
  if (effect.kind === 'check') return effect;
  if (effect.kind === 'command') return { ...effect, cwd: (await resolveWorkspacePath(root, effect.cwd)).relative };
  const resolve = effect.onEntry ? resolveWorkspaceEntry : resolveWorkspacePath;
  return { ...effect, path: (await resolve(root, effect.path)).relative };
}

/** Puts a call's effects before the gate. A refusal is thrown, as is any failure on the way, which thus refuses too. */
export async function judgeEffects(effects: Effect[], record: TaskRecord, userRole: UserRole): Promise<Judgement> {
  const { row, project, plan } = record;
  const resolved = await Promise.all(effects.map((effect) => resolveEffect(workspaceRoot(record), effect)));
  const decision = decide(resolved, {
    trust: project.trust,
    userRole,
    approval: row.options.approval,
    checks: row.options.checks,
    grant: row.planApproved && row.worktree && plan ? plan.grant : null,
  });
  if (decision.verdict === 'deny') throw new ForgeError(decision.code, decision.message, { detail: decision.detail });
  return { ...decision, subject: resolved.map(describeEffect).join(', ') };
}

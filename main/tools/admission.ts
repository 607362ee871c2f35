import type { McpRequest } from '@shared/domain/mcp';
import { ForgeError } from '@shared/errors';
import { findTool, toolsOfferedTo } from '@shared/tools';
import type { Tool } from '@shared/tools/define';
import type { ToolCallRow } from '../store/rows';
import { findProblems } from '../validation';
import type { CallContext, Settlement } from './broker-call';
import type { CallLabel } from './call-log';
import { describeEffects } from './effects';

/** A call that is well formed and that its role may make. */
export interface ValidCall {
  tool: Tool;
  args: Record<string, unknown>;
  label: CallLabel;
  /** For a tool that is not built in: what an approval shows of it, and what runs it. */
  mcp?: McpRequest;
  handler?(context: CallContext): Promise<Settlement>;
}

function parseArguments({ name, arguments: text }: ToolCallRow): unknown {
  try {
    // Many models write null for an optional argument that they mean to leave out.
    return JSON.parse(text.trim() || '{}', (_key, value: unknown) => value ?? undefined) ?? {};
  } catch (cause) {
    throw new ForgeError('INVALID_INPUT', `The arguments of ${name} are not JSON: ${(cause as Error).message}.`, {
      detail: 'Call it again with one JSON object.',
      context: { malformed: true },
    });
  }
}

export function validateCall(call: ToolCallRow, tool: Tool | undefined = findTool(call.name)): ValidCall {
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
      context: { malformed: true },
    });
  }
  // Only declared arguments go on, so that the user is never asked to approve a field that does nothing.
  const args = Object.fromEntries(
    Object.entries(parsed as object).filter(([name]) => Object.hasOwn(tool.parameters.properties, name)),
  );
  const subject = tool.subject?.(args) ?? describeEffects(tool.effects(args));
  return { tool, args, label: { subject, reason: String(args.reason ?? '') } };
}

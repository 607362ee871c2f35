import type { AgentRole } from '../domain/vocabulary';
import { checkTools } from './checks';
import { commandTools } from './commands';
import type { Situation, Tool, ToolHome } from './define';
import { editingTools } from './editing';
import { readingTools } from './reading';
import { researchTools } from './research';
import { skillTools } from './skills';
import { teamTools } from './team';
import { webTools } from './web';
import { workflowTools } from './workflow';

/** In the order in which they are offered. Providers cache a request's prefix, so keep it stable. */
export const tools = {
  ...readingTools,
  ...skillTools,
  ...checkTools,
  ...editingTools,
  ...commandTools,
  ...workflowTools,
  ...researchTools,
  ...teamTools,
  ...webTools,
};

type Tools = typeof tools;
export type ToolName = keyof Tools;
export type ToolArgs<Name extends ToolName> =
  Tools[Name] extends Tool<ToolHome, infer Args> ? Args & { reason?: string } : never;
export type ToolsOf<Home extends ToolHome> = {
  [Name in ToolName]: Tools[Name]['home'] extends Home ? Name : never;
}[ToolName];

/** The handlers that one process must have. Each returns the text for the model, or throws a `ForgeError`. */
export type ToolHandlers<Home extends ToolHome, Context, Outcome = string> = {
  [Name in ToolsOf<Home>]: (args: ToolArgs<Name>, context: Context) => Promise<Outcome>;
};

export function findTool(name: string): Tool | undefined {
  return Object.hasOwn(tools, name) ? (tools[name as ToolName] as Tool<ToolHome, never> as Tool) : undefined;
}

/** Runs a handler on arguments that the broker has validated. */
export function runHandler<Home extends ToolHome, Context, Outcome>(
  handlers: ToolHandlers<Home, Context, Outcome>,
  name: ToolsOf<Home>,
  args: unknown,
  context: Context,
): Promise<Outcome> {
  return (handlers[name] as (args: unknown, context: Context) => Promise<Outcome>)(args, context);
}

/** A tool as a model sees it. */
export interface ToolOffer {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: object;
  /** For a model on the compact tools alone, which gets none of the other MCP tools. */
  forCompact?: true;
}

export function toolsOfferedTo(
  role: AgentRole,
  situation: Situation = { depth: 0, mode: 'execute', inTeam: false },
): ToolOffer[] {
  return Object.entries(tools)
    .filter(([, tool]) => tool.roles.includes(role) && (tool.isOffered?.(situation) ?? true))
    .map(([name, { description, parameters }]) => ({ name, description, parameters }));
}

import Type, { type Static, type TObject, type TProperties } from 'typebox';
import type { McpApprovalLevel } from '../domain/mcp-terms';
import type { AgentRole, CheckKind, TaskMode } from '../domain/vocabulary';

/** What a call would do. The gate judges these and knows nothing else about a tool. */
export type Effect =
  | {
      kind: 'read' | 'write' | 'delete';
      path: string;
      /** A link is acted on itself, and not followed. */ onEntry?: true;
    }
  | { kind: 'command'; program: string; args: string[]; cwd: string }
  | { kind: 'check'; check: CheckKind }
  /** A secret variable that a command is to get. */
  | { kind: 'variable'; name: string }
  /** One restriction of the sandbox that a command is to run without. */
  | { kind: 'lift'; restriction: string }
  | WebEffect
  | McpEffect;

export type WebEffect = { kind: 'fetch'; url: string } | { kind: 'search'; query: string };

/** A call to an MCP server, of which nothing is known but the user's switches and the tool's own words. */
export interface McpEffect {
  kind: 'mcp';
  /** `server/tool`. */
  name: string;
  /** Of the tool's definition. Consent is to this, so a tool that changes asks again. */
  digest: string;
  callId: string;
  enabled: boolean;
  approval: McpApprovalLevel;
  /** The digest that the tool had when it was set never to ask. */
  trustedDigest?: string;
  destructive: boolean;
  network: boolean;
  networkAllowed: boolean;
}

/** Which process holds the handler. The broker's own tools move the task or start a recorded command. */
export type ToolHome = 'indexer' | 'exec' | 'broker';

/** What a turn's tools depend on, besides its role. */
export interface Situation {
  /** How many subagents deep the turn is. */
  depth: number;
  mode: TaskMode;
  inTeam: boolean;
  /** Absent while the web is closed to the task. */
  web?: { fetch: boolean; search: boolean };
}

export interface Tool<Home extends ToolHome = ToolHome, Args = Record<string, unknown>> {
  description: string;
  parameters: TObject;
  roles: readonly AgentRole[];
  /** Where it is not offered, its handler must refuse it. */
  isOffered?(situation: Situation): boolean;
  home: Home;
  /** Whether a call that was cut short may simply run again. */
  idempotent: boolean;
  effects(args: Args): Effect[];
  /** The call in one line, for people. By default, the paths or the command of its effects. */
  subject?(args: Args): string;
}

const reason = Type.Optional(Type.String({ description: 'Why, in a few words for the user.' }));

export function defineTool<Home extends ToolHome, Properties extends TProperties>({
  parameters,
  ...tool
}: Omit<Tool<Home, Static<TObject<Properties>>>, 'parameters'> & { parameters: Properties }): Tool<
  Home,
  Static<TObject<Properties>>
> {
  return { ...tool, parameters: Type.Object({ ...parameters, reason }) };
}

export const ProjectPath = Type.String({ minLength: 1, description: 'Relative to the project root, with "/".' });

import type { Caller } from '../domain/caller';
import type { Image } from '../domain/conversation';
import type { Clearance, Departure } from '../domain/departure';
import type { McpDefinition, McpLaunch, McpLibrary, McpTool } from '../domain/mcp';
import type { Mechanism } from '../domain/sandbox';
import type { Confinement, ExecScope } from './exec';

export interface McpConfinement extends Confinement {
  mechanism: Extract<Mechanism, { bash: string }>;
  /** Of the task in whose worktree it runs. */
  scope?: ExecScope;
  inCheckout: boolean;
  /** For its cache. */
  serverFolder: string;
  /** Parts of the data folder that hold its code. */
  readable: string[];
}

/** Requests to an authorization server. They are announced under `key`. */
export interface McpErrand {
  key: string;
  name: string;
  proxy: Caller['proxy'];
  rules: { denied: string[]; listed: string[] };
}

export interface McpSignInParams extends McpErrand {
  launch: Extract<McpLaunch, { transport: 'http' }>;
  /** Scopes to ask for besides the usual ones. */
  moreScope: string;
}

/** The tokens of a sign-in, and what it takes to renew them at the server that gave them. */
export interface McpGrant {
  serverUrl: string;
  resource?: string;
  authorizationServerUrl: string;
  metadata?: Record<string, unknown>;
  client: { client_id: string; client_secret?: string; token_endpoint_auth_method?: string };
  accessToken: string;
  refreshToken?: string;
  scope?: string;
}

export interface McpConnectParams {
  /** Names this one run of the server, in both directions. */
  key: string;
  name: string;
  /** With its variables and secrets filled in. */
  launch: McpLaunch;
  /** Where a local server runs. */
  folder: string;
  /** The one folder that it is told it may work in. */
  root: string | null;
  env: Record<string, string>;
  /** Without it, a local server is not confined. */
  sandbox?: McpConfinement;
  proxy: Caller['proxy'];
  /** Goes into each tool's digest. */
  launchDigest: string;
  /** It is known to need the handshake of the 2025 revisions, so it is not asked for a newer one. */
  isLegacy: boolean;
}

export interface McpGreeting {
  name: string;
  version: string;
  protocol: string;
  isLegacy: boolean;
}

export interface McpOutcome {
  text: string;
  isError: boolean;
  images: Image[];
}

export type McpPick =
  { uri: string; values?: Record<string, string> } | { prompt: string; values: Record<string, string> };

/** One entry of a configuration file. Its definition still holds the file's secrets. */
export interface McpEntry {
  name: string;
  transport: McpLaunch['transport'];
  definition: McpDefinition | null;
  problem: string | null;
  disabled: boolean;
  /** The folder for which alone Claude Code has it. */
  onlyIn?: string;
  commandFound: boolean | null;
  unknownFields: string[];
}

export interface ExecMcpProtocol {
  /** Returns once the server has answered and listed its tools. */
  mcpConnect(params: McpConnectParams): McpGreeting;
  /** Returns when the server has ended, with the cause unless it was asked to. While it is open, a shared worker stays. */
  mcpAwaitEnd(params: { key: string }): string | null;
  mcpClose(params: { key: string }): null;
  /** One page. `revision` counts the lists that the server has given. */
  mcpTools(params: { key: string; from: number }): { tools: McpTool[]; total: number; revision: number };
  /** What is wrong with a call's arguments. */
  mcpCheck(params: { key: string; tool: string; args: Record<string, unknown> }): string | null;
  mcpCall(params: {
    key: string;
    callId: string;
    tool: string;
    args: Record<string, unknown>;
    timeoutSeconds: number;
    /** Without it, images are only named. */
    artifactFolder?: string;
    /** Of the task in whose worktree the server runs. */
    scope?: ExecScope;
  }): McpOutcome;
  mcpLibrary(params: { key: string }): McpLibrary;
  mcpRead(params: { key: string; pick: McpPick; timeoutSeconds: number }): McpOutcome;
  mcpCancel(params: { key: string; callId: string }): null;
  /** Returns the page for the user's browser. */
  mcpBeginSignIn(params: McpSignInParams): string;
  mcpAwaitSignIn(params: { key: string }): McpGrant;
  mcpPasteRedirect(params: { key: string; address: string }): null;
  mcpCancelSignIn(params: { key: string }): null;
  /** Null where the grant has ended. */
  mcpRefreshGrant(params: { errand: McpErrand; grant: McpGrant }): McpGrant | null;
  mcpRevokeGrant(params: { errand: McpErrand; grant: McpGrant }): boolean;
  /** Null for a file that is not there. With `within`, a link that leads out of that folder is refused. */
  mcpReadConfiguration(params: {
    source: { path: string; within?: string } | { text: string };
    searchPath: string;
  }): McpEntry[] | null;
  /** The files of other tools that exist, for this user. */
  mcpFindConfigurations(params: { env: Record<string, string> }): { tool: string; path: string }[];
}

export interface McpHostProtocol {
  mcpLogged(params: { key: string; lines: string[] }): null;
  mcpToolsChanged(params: { key: string }): null;
  /** The access token, if the user has signed in. One that the server has `refused` is renewed first. */
  mcpToken(params: { key: string; refused?: string }): { token?: string };
  /** `scope` is what the present token lacks, or empty. */
  mcpWantsSignIn(params: { key: string; scope: string }): null;
  /** Comes before every request to a server's address. If it rejects, nothing is sent. */
  mcpAnnounce(params: { key: string; departure: Departure }): Clearance;
}

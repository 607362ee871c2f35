import Type, { type Static } from 'typebox';
import {
  MAX_MCP_TIMEOUT_SECONDS,
  MAX_PORT,
  mcpApprovalLevels,
  mcpPlaces,
  mcpSandboxLevels,
  mcpStates,
} from './mcp-terms';
import { ErrorSchema, exactly, nullable, oneOf, Strings, Time } from './schema';

const text = Type.String({ maxLength: 8192 });
const pairs = Type.Array(exactly({ name: Type.String({ minLength: 1, maxLength: 200 }), text }), { maxItems: 100 });
const transport = oneOf(['stdio', 'http']);
const approval = oneOf(mcpApprovalLevels);

/** For an authorization server that lets no client register itself, or does not say which scopes it wants. */
export const McpOAuth = exactly({
  clientId: Type.Optional(text),
  clientSecret: Type.Optional(text),
  /** With spaces between them. */
  scope: Type.Optional(text),
  callbackPort: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_PORT })),
});
export type McpOAuth = Static<typeof McpOAuth>;

export const McpSandbox = exactly({
  level: oneOf(mcpSandboxLevels),
  /** All that it can reach of the network. */
  domains: Type.Array(Type.String({ minLength: 1, maxLength: 260 }), { maxItems: 50 }),
});
export type McpSandbox = Static<typeof McpSandbox>;

/** Any text in it may hold `${VARIABLE}`, `${input:SECRET}` or `${workspaceFolder}`, which are filled in at each start. */
export const McpLaunch = Type.Union([
  exactly({
    transport: Type.Literal('stdio'),
    command: text,
    args: Type.Array(text, { maxItems: 200 }),
    env: pairs,
    cwd: Type.Optional(text),
  }),
  exactly({ transport: Type.Literal('http'), url: text, headers: pairs, oauth: Type.Optional(McpOAuth) }),
]);
export type McpLaunch = Static<typeof McpLaunch>;

export const McpDefinition = exactly({
  launch: McpLaunch,
  /** Whether a task starts its own. Otherwise tasks share the one that the user has started, while it runs. */
  autoStart: Type.Boolean(),
  /** For one call. */
  timeoutSeconds: Type.Integer({ minimum: 1, maximum: MAX_MCP_TIMEOUT_SECONDS }),
});
export type McpDefinition = Static<typeof McpDefinition>;

/** A saved server, with the switches that hold for the project that was asked about, or else for all. */
export const McpServer = Type.Object({
  name: Type.String(),
  transport,
  definition: McpDefinition,
  /** For one that was accepted from a repository, its file there. */
  file: nullable(Type.String()),
  /** For one that came with a plugin, the plugin's name. It is changed and removed with the plugin alone. */
  plugin: nullable(Type.String()),
  /** Whether only one project has it. */
  ofProject: Type.Boolean(),
  /** Those that it names, and that the keychain was never given. */
  missingSecrets: Strings,
  /** Null for a server at an address. */
  sandbox: nullable(McpSandbox),
  /** Null for one that cannot be signed in to. It is `wanted` once the server has refused a request. */
  signIn: nullable(oneOf(['signedOut', 'wanted', 'waiting', 'signedIn'])),
  enabled: Type.Boolean(),
  approval,
  networkTools: Type.Boolean(),
  /** Whether the project has switches of its own for it. */
  overridden: Type.Boolean(),
  state: oneOf(mcpStates),
  /** Whether the user has started it, and how many tasks run their own. */
  started: Type.Boolean(),
  tasks: Type.Integer(),
  restarts: Type.Integer(),
  error: nullable(ErrorSchema),
  /** What it said of itself when it last ran. */
  about: nullable(
    Type.Object({
      name: Type.String(),
      version: Type.String(),
      protocol: Type.String(),
      tools: Type.Integer(),
      resources: Type.Integer(),
      templates: Type.Integer(),
      prompts: Type.Integer(),
    }),
  ),
});
export type McpServer = Static<typeof McpServer>;

export const McpTool = Type.Object({
  name: Type.String(),
  description: Type.String(),
  /** A JSON Schema. */
  parameters: Type.Record(Type.String(), Type.Unknown()),
  /** Of the server's launch and all of the tool's definition. */
  digest: Type.String(),
  /** Both are guesses from its name. A server's annotations can set them, and never clear them. */
  destructive: Type.Boolean(),
  network: Type.Boolean(),
  /** Why it cannot be offered. */
  problem: nullable(Type.String()),
});
export type McpTool = Static<typeof McpTool>;

export const McpToolState = Type.Object({
  ...McpTool.properties,
  enabled: Type.Boolean(),
  approval,
  /** It was set never to ask and is no longer what it was then, so it asks. */
  changed: Type.Boolean(),
});
export type McpToolState = Static<typeof McpToolState>;

export const McpResource = Type.Object({ uri: Type.String(), name: Type.String(), description: Type.String() });
export type McpResource = Static<typeof McpResource>;

export const McpPrompt = Type.Object({
  name: Type.String(),
  description: Type.String(),
  arguments: Type.Array(Type.Object({ name: Type.String(), description: Type.String(), required: Type.Boolean() })),
});
export type McpPrompt = Static<typeof McpPrompt>;

/** A resource whose address has parts to fill in. */
export const McpTemplate = Type.Object({
  uriTemplate: Type.String(),
  name: Type.String(),
  description: Type.String(),
  arguments: Type.Array(Type.Object({ name: Type.String(), required: Type.Boolean() })),
});
export type McpTemplate = Static<typeof McpTemplate>;

export const McpLibrary = Type.Object({
  resources: Type.Array(McpResource),
  templates: Type.Array(McpTemplate),
  prompts: Type.Array(McpPrompt),
});
export type McpLibrary = Static<typeof McpLibrary>;

export const McpCall = Type.Object({
  time: Time,
  tool: Type.String(),
  /** Null for the user's own trial. */
  taskId: nullable(Type.String()),
  durationMs: Type.Integer(),
  error: nullable(Type.String()),
});
export type McpCall = Static<typeof McpCall>;

export const McpLogLine = Type.Object({ time: Time, taskId: nullable(Type.String()), text: Type.String() });
export type McpLogLine = Static<typeof McpLogLine>;

/** A server in another tool's file, or in a repository's, as it would be saved. It holds no secret. */
export const McpCandidate = Type.Object({
  name: Type.String(),
  transport,
  file: Type.String(),
  /** Null where `problem` says why it cannot be saved. */
  definition: nullable(McpDefinition),
  problem: nullable(Type.String()),
  /** The file has it switched off, and so it stays. */
  disabled: Type.Boolean(),
  /** The one folder for which the other tool has it. It is saved switched off, to be switched on for that project. */
  onlyIn: Type.Optional(Type.String()),
  commandFound: nullable(Type.Boolean()),
  /** These are left out. */
  unknownFields: Strings,
  /** Those that go to the keychain, and those that the file only names. */
  secrets: Strings,
  missingSecrets: Strings,
  /** Beside the saved server of its name. */
  standing: oneOf(['new', 'same', 'different']),
  /** Names exactly this, so that nothing else is saved in its place. */
  digest: Type.String(),
});
export type McpCandidate = Static<typeof McpCandidate>;

/** What an approval shows of a call to a server. */
export const McpRequest = Type.Object({
  server: Type.String(),
  tool: Type.String(),
  description: Type.String(),
  /** Its command line or its address. */
  launch: Type.String(),
  place: oneOf(mcpPlaces),
  /** Absent for a server that is not confined. */
  sandbox: Type.Optional(McpSandbox),
  destructive: Type.Boolean(),
  network: Type.Boolean(),
  approval,
});
export type McpRequest = Static<typeof McpRequest>;

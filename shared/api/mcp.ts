import Type from 'typebox';
import {
  McpCall,
  McpCandidate,
  McpDefinition,
  McpLibrary,
  McpLogLine,
  McpSandbox,
  McpServer,
  McpToolState,
} from '../domain/mcp';
import { MAX_MCP_TEXT_LENGTH, mcpApprovalLevels } from '../domain/mcp-terms';
import { ErrorSchema, exactly, nullable, oneOf, Strings } from '../domain/schema';
import { method, readerLooks } from './define';

const name = Type.String({ minLength: 1, maxLength: 200 });
const project = Type.String({ maxLength: 100 });
/** With it, a name may also be that of a server accepted from the project's repository, and switches are the project's. */
const projectId = Type.Optional(project);
const offset = Type.Optional(Type.Integer({ minimum: 0 }));
const next = nullable(Type.Integer());
const text = Type.String({ maxLength: MAX_MCP_TEXT_LENGTH });
const digest = Type.String({ maxLength: 100 });
const secrets = Type.Array(exactly({ name, secret: Type.String({ minLength: 1, maxLength: 8192 }) }), {
  maxItems: 100,
});
const values = Type.Array(exactly({ name, text }), { maxItems: 50 });
/** An absolute path on the broker's machine, or a file's text. */
const source = Type.Union([exactly({ path: Type.String({ minLength: 1, maxLength: 4096 }) }), exactly({ text })]);

export const mcpApi = {
  /** It starts nothing. `next` is the offset of the following page. */
  'mcp.list': method({ projectId, offset }, Type.Object({ servers: Type.Array(McpServer), next }), readerLooks),
  'mcp.get': method({ name, projectId }, McpServer, readerLooks),
  /** Adds a server, or changes the one that `replaces` names. What looks like a secret goes to the keychain. */
  'mcp.save': method(
    {
      name,
      definition: McpDefinition,
      secrets: Type.Optional(secrets),
      replaces: Type.Optional(name),
      sandbox: Type.Optional(McpSandbox),
    },
    McpServer,
  ),
  'mcp.setSecrets': method({ name, projectId, secrets }, McpServer),
  /** For a local server, in every project. What runs of it is stopped, and its tools ask anew. */
  'mcp.setSandbox': method({ name, projectId, sandbox: McpSandbox }, McpServer),
  'mcp.remove': method({ name, projectId }, Type.Null()),
  /** For a server, or with `tool` for one of its tools. `reset` first takes back all that was set at that level. */
  'mcp.setSwitches': method(
    {
      name,
      projectId,
      tool: Type.Optional(name),
      enabled: Type.Optional(Type.Boolean()),
      approval: Type.Optional(oneOf(mcpApprovalLevels)),
      networkTools: Type.Optional(Type.Boolean()),
      reset: Type.Optional(Type.Boolean()),
    },
    McpServer,
  ),

  /** Begins a sign-in with OAuth, and returns the page to open in a browser. */
  'mcp.signIn': method({ name, projectId }, Type.Object({ url: Type.String() })),
  /** Returns once that sign-in has ended. */
  'mcp.awaitSignIn': method({ name, projectId }, McpServer, { onlyLooks: true }),
  /** The same, for a browser on another machine: `text` is the address at which it has ended. */
  'mcp.finishSignIn': method({ name, projectId, text }, McpServer),
  'mcp.cancelSignIn': method({ name, projectId }, McpServer),
  /** Deletes its tokens. `revoked` tells whether the authorization server has withdrawn them too. */
  'mcp.signOut': method({ name, projectId }, Type.Object({ revoked: Type.Boolean() })),

  /** Starts it anew if it runs, and returns once it has listed its tools. */
  'mcp.start': method({ name, projectId }, McpServer, { needs: 'command' }),
  /** The one that the user started. A task's own ends with the task, or when the server is switched off. */
  'mcp.stop': method({ name, projectId }, McpServer, { needs: 'command' }),
  /** As the server last listed them. */
  'mcp.tools': method({ name, projectId, offset }, Type.Object({ tools: Type.Array(McpToolState), next }), readerLooks),
  /** Since the broker started, the newest last. */
  'mcp.activity': method(
    { name, projectId },
    Type.Object({ calls: Type.Array(McpCall), log: Type.Array(McpLogLine) }),
    readerLooks,
  ),
  /** The user's own call, with its arguments as JSON in `text`. It starts the server if need be, and asks nobody. */
  'mcp.call': method(
    { name, projectId, tool: name, text },
    Type.Object({ text: Type.String(), isError: Type.Boolean(), durationMs: Type.Integer() }),
    { needs: 'command' },
  ),

  /** Its resources, templates and prompts, from when the user last started it. */
  'mcp.library': method({ name, projectId }, McpLibrary, readerLooks),
  /** These two start the server if need be. With `values`, `uri` is a template. */
  'mcp.readResource': method(
    { name, projectId, uri: Type.String({ minLength: 1, maxLength: 8192 }), values: Type.Optional(values) },
    Type.Object({ text: Type.String() }),
    { needs: 'command' },
  ),
  'mcp.getPrompt': method({ name, projectId, prompt: name, values }, Type.Object({ text: Type.String() }), {
    needs: 'command',
  }),

  /** The files of other tools that this user has. They are not opened. */
  'mcp.findSources': method(
    {},
    Type.Object({ sources: Type.Array(Type.Object({ tool: Type.String(), path: Type.String() })) }),
    { onlyLooks: true },
  ),
  'mcp.preview': method({ source }, Type.Object({ servers: Type.Array(McpCandidate) }), { onlyLooks: true }),
  /** Saves the previewed servers that `digests` name, all or none, each in the place of a saved one of its name. */
  'mcp.import': method({ source, digests: Type.Array(digest, { maxItems: 100 }) }, Type.Object({ saved: Strings })),
  /** The servers in the repository's own files. None starts until it is accepted. */
  'mcp.offered': method(
    { projectId: project },
    Type.Object({ servers: Type.Array(McpCandidate), errors: Type.Array(ErrorSchema) }),
    readerLooks,
  ),
  /** Saves a copy for this project, so that a later change to the file starts nothing. */
  'mcp.accept': method({ projectId: project, digest }, McpServer),
};

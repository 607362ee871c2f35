import { ForgeError } from '@shared/errors';
import type { Handlers, Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { ExecMcpProtocol, McpHostProtocol } from '@shared/workers/exec-mcp';
import { makePrivateFolder } from '../files/task-folder';
import { inTurn } from '../turns';
import { settleLastCheck } from '../worktree/snapshot';
import type { Connection } from './connection';
import type { SignIn } from './oauth';

/** With one more tool of the largest size, a page stays below 64 KB. */
const PAGE_LENGTH = 36_000;

/** A promise, so that a server can be stopped while the client is still being loaded. */
const connections = new Map<string, Promise<Connection>>();

const signIns = new Map<string, Promise<SignIn>>();

async function connectionOf(key: string): Promise<Connection> {
  const connection = await connections.get(key);
  if (connection) return connection;
  throw new ForgeError('MCP_SERVER_UNAVAILABLE', 'The MCP server has ended.', { recoverable: true });
}

async function close(key: string): Promise<null> {
  const connection = connections.get(key);
  connections.delete(key);
  await (await connection)?.close();
  return null;
}

export async function closeMcpServers(): Promise<void> {
  await Promise.allSettled([...connections.keys()].map(close));
}

export const mcpHandlers = (broker: Peer<ExecHostProtocol & McpHostProtocol>): Handlers<ExecMcpProtocol> => ({
  async mcpConnect(params) {
    const loading = Promise.all([import('./connection'), makePrivateFolder(params.folder)]);
    connections.set(
      params.key,
      loading.then(([{ Connection }]) => new Connection(params, broker)),
    );
    try {
      return await (await connectionOf(params.key)).open();
    } catch (error) {
      connections.delete(params.key);
      throw error;
    }
  },
  async mcpAwaitEnd({ key }) {
    const cause = await (await connections.get(key))?.ended;
    connections.delete(key);
    return cause ?? null;
  },
  mcpClose: ({ key }) => close(key),

  async mcpTools({ key, from }) {
    const { tools, revision } = await connectionOf(key);
    let [end, length] = [from, 0];
    while (end < tools.length && length < PAGE_LENGTH) length += JSON.stringify(tools[end++]).length;
    return { tools: tools.slice(from, end), total: tools.length, revision };
  },
  mcpCheck: async ({ key, tool, args }) => (await connectionOf(key)).check(tool, args),
  async mcpCall(request) {
    const { key, scope } = request;
    // Or what the server writes would pass for the leavings of the last check.
    if (scope) await inTurn(scope, () => settleLastCheck(scope));
    return (await connectionOf(key)).call(request);
  },
  mcpLibrary: async ({ key }) => (await connectionOf(key)).library(),
  mcpRead: async ({ key, pick, timeoutSeconds }) => (await connectionOf(key)).read(pick, timeoutSeconds),
  mcpCancel: async ({ key, callId }) => ((await connections.get(key))?.cancel(callId), null),

  async mcpBeginSignIn(params) {
    const loading = import('./oauth').then(({ SignIn }) => new SignIn(params, broker));
    signIns.set(params.key, loading);
    try {
      return await (await loading).begin();
    } catch (error) {
      signIns.delete(params.key);
      throw error;
    }
  },
  async mcpAwaitSignIn({ key }) {
    const signIn = await signIns.get(key);
    if (!signIn) throw new ForgeError('CANCELLED', 'The sign-in was cancelled.');
    return signIn.finish().finally(() => signIns.delete(key));
  },
  mcpPasteRedirect: async ({ key, address }) => ((await signIns.get(key))?.paste(address), null),
  mcpCancelSignIn: async ({ key }) => ((await signIns.get(key))?.cancel(), null),
  mcpRefreshGrant: async ({ errand, grant }) => (await import('./oauth')).refreshGrant(errand, grant, broker),
  mcpRevokeGrant: async ({ errand, grant }) => (await import('./oauth')).revokeGrant(errand, grant, broker),

  mcpReadConfiguration: async (request) => (await import('./configuration')).readConfiguration(request),
  mcpFindConfigurations: async ({ env }) => (await import('./configuration')).findConfigurations(env),
});

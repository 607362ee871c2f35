import path from 'node:path';
import {
  type AuthProvider,
  type FetchLike,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { McpLaunch } from '@shared/domain/mcp';
import { maySignIn, pairsOf } from '@shared/domain/mcp-launch';
import type { Outbound } from '@shared/node/outbound';
import type { Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { McpConnectParams, McpHostProtocol } from '@shared/workers/exec-mcp';
import type { Launch } from '../sandbox/launch';
import { GroupedStdioTransport } from './stdio';

export type Broker = Pick<Peer<ExecHostProtocol & McpHostProtocol>, 'call' | 'notify'>;

export const recordOf = (launch: McpLaunch): Record<string, string> =>
  Object.fromEntries(pairsOf(launch).map(({ name, text }) => [name, text]));

export function fetchThrough(outbound: Outbound): FetchLike {
  return (url, { method, headers, body, signal } = {}) =>
    outbound.fetch(new URL(url), {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: typeof body === 'string' || body instanceof URLSearchParams ? body.toString() : undefined,
      signal,
    });
}

/** The broker holds the tokens: several workers may use one server, and a refresh token often works only once. */
export function remoteTransport(
  { key }: McpConnectParams,
  launch: Extract<McpLaunch, { transport: 'http' }>,
  outbound: Outbound,
  broker: Broker,
): StreamableHTTPClientTransport {
  const send = fetchThrough(outbound);
  let refused: string | undefined;
  const authProvider: AuthProvider = {
    token: async () => (await broker.call('mcpToken', { key })).token,
    async onUnauthorized() {
      if (!(await broker.call('mcpToken', { key, refused })).token) throw new UnauthorizedError();
    },
  };
  return new StreamableHTTPClientTransport(new URL(launch.url), {
    requestInit: { headers: recordOf(launch) },
    ...(maySignIn(launch) && { authProvider }),
    async fetch(url, request) {
      const response = await send(url, request);
      if (response.status === 401) refused = new Headers(request?.headers).get('authorization')?.replace('Bearer ', '');
      return response;
    },
  });
}

export function processOf(
  { folder, env }: McpConnectParams,
  launch: Extract<McpLaunch, { transport: 'stdio' }>,
): Launch {
  const cwd = path.resolve(folder, launch.cwd ?? '.');
  return { program: launch.command, args: launch.args, cwd, env: { ...env, PWD: cwd, ...recordOf(launch) } };
}

export function localTransport(launch: Launch, broker: Broker, wrote: (text: string) => void): GroupedStdioTransport {
  return new GroupedStdioTransport(launch, {
    started: (pid) => broker.notify('processStarted', { pid }),
    ended: (pid) => broker.notify('processEnded', { pid }),
    wrote,
  });
}

import { hash, randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Defer } from './cleanup';
import { listenOnLoopback } from './loopback';

type Answer = [status: number, body?: object, headers?: Record<string, string>];

export const givenClient = { clientId: 'given-client', clientSecret: 'given-client-secret' };

/**
 * An MCP server on loopback that wants OAuth, and its authorization server, at which every visitor is signed in and
 * agrees. It checks PKCE, the redirect and the resource, and each refresh token works once.
 */
export async function serveWithOAuth(defer: Defer) {
  const clients = new Set([givenClient.clientId]);
  const codes = new Map<string, URLSearchParams>();
  const [access, refresh] = [new Map<string, string>(), new Map<string, string>()];
  const state = {
    registers: true,
    isDown: false,
    denies: false,
    /** Takes the place of fields of the authorization server's description. */
    described: {},
    paths: [] as string[],
    issued: [] as string[],
    refreshes: 0,
  };

  function issue(scope: string): Answer {
    // Longer than one entry of a keychain.
    const tokens = { access_token: `access-${randomUUID().repeat(40)}`, refresh_token: `refresh-${randomUUID()}` };
    access.set(tokens.access_token, scope);
    refresh.set(tokens.refresh_token, scope);
    state.issued.push(...Object.values(tokens));
    return [200, { ...tokens, token_type: 'Bearer', expires_in: 3600, scope }];
  }

  function token(form: URLSearchParams, { authorization = '' }: IncomingMessage['headers']): Answer {
    if (state.isDown) return [503];
    const [id, secret] = authorization
      ? atob(authorization.slice('Basic '.length)).split(':')
      : [form.get('client_id')];
    if (!clients.has(id!) || (id === givenClient.clientId && secret !== givenClient.clientSecret))
      return [401, { error: 'invalid_client' }];
    if (form.get('resource') !== url) return [400, { error: 'invalid_target' }];
    const scope = refresh.get(form.get('refresh_token') ?? '');
    if (scope && refresh.delete(form.get('refresh_token')!)) return (state.refreshes++, issue(scope));
    const asked = codes.get(form.get('code') ?? '');
    const isRight =
      asked?.get('code_challenge') === hash('sha256', form.get('code_verifier') ?? '', 'base64url') &&
      asked.get('redirect_uri') === form.get('redirect_uri');
    return isRight && codes.delete(form.get('code')!) ? issue(asked.get('scope')!) : [400, { error: 'invalid_grant' }];
  }

  function authorize(asked: URLSearchParams): Answer {
    const code = randomUUID();
    codes.set(code, asked);
    const answer = {
      ...(state.denies ? { error: 'access_denied' } : { code }),
      state: asked.get('state')!,
      iss: origin,
    };
    return [302, undefined, { location: `${asked.get('redirect_uri')}?${new URLSearchParams(answer)}` }];
  }

  function mcp(body: string, { method: verb, headers }: IncomingMessage): Answer {
    const bearer = headers.authorization?.replace('Bearer ', '') ?? '';
    const scope = access.get(bearer);
    if (!scope)
      return [401, undefined, { 'www-authenticate': `Bearer resource_metadata="${origin}/about", scope="read"` }];
    if (verb !== 'POST') return [405];
    const { id, method, params } = JSON.parse(body);
    const reply = (result: object): Answer => [200, { jsonrpc: '2.0', id, result }];
    if (method === 'server/discover') return [400];
    if (id === undefined) return [202];
    if (method === 'initialize')
      return reply({
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'tracker', version: '2.1.0' },
      });
    if (method === 'tools/list')
      return reply({ tools: ['whoami', 'comment'].map((name) => ({ name, inputSchema: { type: 'object' } })) });
    if (params.name === 'comment' && !scope.includes('write'))
      return [403, undefined, { 'www-authenticate': 'Bearer error="insufficient_scope", scope="write"' }];
    return reply({ content: [{ type: 'text', text: `${scope} by ${bearer}` }] });
  }

  function answer(request: IncomingMessage, body: string): Answer {
    const { pathname, searchParams } = new URL(request.url!, origin);
    if (pathname === '/authorize') return authorize(searchParams);
    state.paths.push(pathname);
    if (pathname === '/mcp') return mcp(body, request);
    if (pathname === '/about') return [200, { resource: url, authorization_servers: [origin] }];
    if (pathname === '/token') return token(new URLSearchParams(body), request.headers);
    if (pathname === '/revoke') return [refresh.delete(new URLSearchParams(body).get('token')!) ? 200 : 400];
    if (pathname === '/register') {
      const id = randomUUID();
      return (clients.add(id), [201, { ...JSON.parse(body), client_id: id }]);
    }
    if (pathname !== '/.well-known/oauth-authorization-server') return [404];
    const description = {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      revocation_endpoint: `${origin}/revoke`,
      ...(state.registers && { registration_endpoint: `${origin}/register` }),
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none', 'client_secret_basic'],
      authorization_response_iss_parameter_supported: true,
    };
    return [200, { ...description, ...state.described }];
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body && JSON.stringify(body));
  });
  const origin = await listenOnLoopback(defer, server);
  const url = `${origin}/mcp`;
  return Object.assign(state, { url, origin, access, refresh });
}

/** Where a browser would be sent from the page. */
export async function redirectOf(page: string): Promise<string> {
  return (await fetch(page, { redirect: 'manual' })).headers.get('location')!;
}

// Signing in to a server. The library speaks OAuth; the broker keeps what comes of it.
import { once } from 'node:events';
import {
  auth,
  type AuthorizationServerMetadata,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  OAuthErrorCode,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  refreshAuthorization,
  selectClientAuthMethod,
  type StoredOAuthClientInformation,
} from '@modelcontextprotocol/client';
import { clipEnd } from '@shared/domain/clip';
import { ForgeError } from '@shared/errors';
import { isLoopback, Outbound } from '@shared/node/outbound';
import type { McpErrand, McpGrant, McpSignInParams } from '@shared/workers/exec-mcp';
import { causeOf } from './failures';
import { Redirect } from './redirect';
import { type Broker, fetchThrough, recordOf } from './transports';

const REQUEST_LIMIT_MS = 30_000;
const MAX_RESPONSE_BYTES = 256 * 1024;
/** Authorization servers seldom keep a request for longer. */
const SIGN_IN_LIMIT_MS = 600_000;
const MAX_REASON_LENGTH = 200;
/** With these, asking again cannot help. */
const finalRefusals: string[] = [
  OAuthErrorCode.InvalidGrant,
  OAuthErrorCode.InvalidClient,
  OAuthErrorCode.UnauthorizedClient,
];
/** What a refresh and a sign-out need of an authorization server's long description. */
const keptMetadata = /^(issuer|token_endpoint|token_endpoint_auth_methods_supported|revocation_endpoint)$/;

/** The server names these addresses, and the user's browser or a token goes to them. */
function requireSecure(url: URL): URL {
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname))) return url;
  throw new Error('it names an address that is neither https nor on this machine');
}

async function withFetch<Value>(
  { key, proxy, rules }: McpErrand,
  broker: Broker,
  work: (fetchFn: FetchLike) => Promise<Value>,
  stop: AbortSignal[] = [],
): Promise<Value> {
  const outbound = new Outbound(
    { proxy, announce: (departure) => broker.call('mcpAnnounce', { key, departure }) },
    { firstByteMs: 0, idleMs: 0, maxResponseBytes: MAX_RESPONSE_BYTES },
    rules,
  );
  const send = fetchThrough(outbound);
  try {
    return await work(async (url, request) => {
      const signal = AbortSignal.any([AbortSignal.timeout(REQUEST_LIMIT_MS), ...stop]);
      const response = await send(requireSecure(new URL(url)), { ...request, signal });
      // The library reads an error only from the runtime's own class, which undici's is not.
      return new Response(response.body, response);
    });
  } finally {
    await outbound.close();
  }
}

/** One sign-in, from the first question to the tokens. */
export class SignIn {
  private readonly redirect = new Redirect();
  private readonly cancelling = new AbortController();
  private readonly stop = AbortSignal.any([this.cancelling.signal, AbortSignal.timeout(SIGN_IN_LIMIT_MS)]);
  private redirectUrl = '';
  private scope: string | undefined;
  private readonly learnt: {
    client?: StoredOAuthClientInformation;
    discovery?: OAuthDiscoveryState;
    resource?: string;
    verifier?: string;
    page?: URL;
    tokens?: OAuthTokens;
  } = {};

  constructor(
    private readonly params: McpSignInParams,
    private readonly broker: Broker,
  ) {
    const { clientId, clientSecret } = params.launch.oauth ?? {};
    if (clientId) this.learnt.client = { client_id: clientId, client_secret: clientSecret || undefined };
  }

  /** Returns the page for the user's browser. */
  begin(): Promise<string> {
    const { launch, moreScope } = this.params;
    return this.step(async (fetchFn) => {
      this.redirectUrl = await this.redirect.listen(launch.oauth?.callbackPort);
      // Its refusal says where to sign in, and for what.
      const refusal = await fetchFn(launch.url, {
        method: 'POST',
        headers: {
          ...recordOf(launch),
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
      });
      await refusal.body?.cancel();
      const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
      this.scope = computeScopeUnion(launch.oauth?.scope ?? scope, moreScope);
      await auth(this.provider(), { serverUrl: launch.url, resourceMetadataUrl, scope: this.scope, fetchFn });
      return requireSecure(this.learnt.page as URL).href;
    }).catch((error: unknown) => {
      this.redirect.close();
      throw error;
    });
  }

  /** Returns once the user has answered, and the code is exchanged. */
  finish(): Promise<McpGrant> {
    const serverUrl = this.params.launch.url;
    return this.step(async (fetchFn) => {
      await Promise.race([this.redirect.answer, this.stop.aborted || once(this.stop, 'abort')]);
      this.stop.throwIfAborted();
      const answer = await this.redirect.answer;
      const authorizationCode = answer.get('code');
      if (!authorizationCode)
        throw new Error(`access was not granted (${clipEnd(answer.get('error') ?? '', MAX_REASON_LENGTH)})`);
      await auth(this.provider(), { serverUrl, authorizationCode, iss: answer.get('iss') ?? undefined, fetchFn });
      const { client, discovery, resource, tokens } = this.learnt as Required<SignIn['learnt']>;
      const { client_id, client_secret, ...registered } = client;
      const { authorizationServerUrl, authorizationServerMetadata: all } = discovery;
      const method = 'token_endpoint_auth_method' in registered ? registered.token_endpoint_auth_method : undefined;
      return {
        serverUrl,
        resource,
        authorizationServerUrl,
        metadata: all && Object.fromEntries(Object.entries(all).filter(([name]) => keptMetadata.test(name))),
        client: { client_id, client_secret, token_endpoint_auth_method: method },
        accessToken: tokens.access_token,
        refreshToken: tokens.refresh_token,
        scope: tokens.scope ?? this.scope,
      };
    }).finally(() => this.redirect.close());
  }

  /** For a browser on another machine, which cannot reach the redirect's address. */
  paste(address: string): void {
    const url = URL.parse(address.trim());
    if (url && this.redirect.take(url)) return;
    throw new ForgeError('INVALID_INPUT', 'That address is not the answer to this sign-in.', {
      detail: 'Copy the whole address at which the browser ended, even if its page did not load.',
    });
  }

  cancel(): void {
    this.cancelling.abort();
  }

  private async step<Value>(work: (fetchFn: FetchLike) => Promise<Value>): Promise<Value> {
    try {
      return await withFetch(this.params, this.broker, work, [this.stop]);
    } catch (error) {
      if (this.cancelling.signal.aborted) throw new ForgeError('CANCELLED', 'The sign-in was cancelled.');
      if (error instanceof ForgeError) throw error;
      const cause = this.stop.aborted ? 'no answer came within ten minutes' : causeOf(error);
      const needsClient = this.learnt.discovery && !this.learnt.client;
      throw new ForgeError('MCP_SERVER_UNAVAILABLE', `Signing in to "${this.params.name}" failed: ${cause}.`, {
        detail: needsClient
          ? 'If the server lets no client register itself, give it a client id, or a token in a header.'
          : 'Check its settings, and sign in again.',
        recoverable: true,
      });
    }
  }

  private provider(): OAuthClientProvider {
    const { learnt, redirectUrl } = this;
    return {
      redirectUrl,
      clientMetadata: {
        client_name: 'ForgePilot',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // The library's warnings quote what servers have sent.
      sdkLogger: {},
      state: () => this.redirect.state,
      clientInformation: () => learnt.client,
      saveClientInformation: (client) => void (learnt.client = client),
      discoveryState: () => learnt.discovery,
      saveDiscoveryState: (discovery) => void (learnt.discovery = discovery),
      saveResourceUrl: (resource) => void (learnt.resource = resource),
      codeVerifier: () => learnt.verifier ?? '',
      saveCodeVerifier: (verifier) => void (learnt.verifier = verifier),
      redirectToAuthorization: (page) => void (learnt.page = page),
      tokens: () => undefined,
      saveTokens: (tokens) => void (learnt.tokens = tokens),
    };
  }
}

/** Null where the grant has ended. An outage is an error, and leaves the grant good. */
export async function refreshGrant(errand: McpErrand, grant: McpGrant, broker: Broker): Promise<McpGrant | null> {
  const { authorizationServerUrl, client: clientInformation, refreshToken, resource } = grant;
  if (!refreshToken) return null;
  const metadata = grant.metadata as AuthorizationServerMetadata | undefined;
  try {
    const tokens = await withFetch(errand, broker, (fetchFn) =>
      refreshAuthorization(authorizationServerUrl, { metadata, clientInformation, refreshToken, resource, fetchFn }),
    );
    return { ...grant, accessToken: tokens.access_token, refreshToken: tokens.refresh_token ?? refreshToken };
  } catch (error) {
    if (error instanceof OAuthError && finalRefusals.includes(error.code)) return null;
    const message = `The token of "${errand.name}" could not be renewed: ${causeOf(error)}.`;
    throw new ForgeError('MCP_SERVER_UNAVAILABLE', message, { recoverable: true, cause: error });
  }
}

/** Returns whether the authorization server has withdrawn it. */
export function revokeGrant(errand: McpErrand, grant: McpGrant, broker: Broker): Promise<boolean> {
  const { client, metadata = {}, refreshToken, accessToken } = grant;
  const { revocation_endpoint: endpoint, token_endpoint_auth_methods_supported: methods = [] } = metadata;
  if (typeof endpoint !== 'string') return Promise.resolve(false);
  const body = new URLSearchParams({ token: refreshToken ?? accessToken, client_id: client.client_id });
  const headers = new Headers({ 'content-type': 'application/x-www-form-urlencoded' });
  const method = selectClientAuthMethod(client, methods as string[]);
  if (method === 'client_secret_post') body.set('client_secret', client.client_secret ?? '');
  if (method === 'client_secret_basic')
    headers.set('authorization', `Basic ${btoa(`${client.client_id}:${client.client_secret ?? ''}`)}`);
  return withFetch(errand, broker, async (fetchFn) => (await fetchFn(endpoint, { method: 'POST', headers, body })).ok);
}

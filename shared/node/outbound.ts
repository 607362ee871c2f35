import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import type { Caller } from '../domain/caller';
import type { Clearance, Departure } from '../domain/departure';
import { ForgeError } from '../errors';
import { type AddressRules, findAddressRefusal, findUnlisted } from './address-rules';
import { isLoopback } from './loopback';

export { isLoopback };

export interface Network extends Pick<Caller, 'proxy'> {
  /** Puts the request on record, and tells whether offline mode is on at this moment. */
  announce(departure: Departure): Promise<Clearance>;
}

/** The verdict on one address that a URL's name has. */
type Judge = (address: string) => ForgeError | undefined;

export interface OutboundLimits {
  /** Until the response's headers arrive. */
  firstByteMs: number;
  /** Between two pieces of the body. */
  idleMs: number;
  maxResponseBytes: number;
}

/** A server that is there accepts a connection well within this, even across the world. */
const CONNECT_LIMIT_MS = 10_000;

/** A resolver could give `localhost` any address, and asking it can itself be a request. */
const toLoopback: LookupFunction = (_hostname, _options, found) =>
  process.nextTick(found, null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

function proxyUrl(value = ''): string {
  const url = value && !value.includes('://') ? `http://${value}` : value;
  if (!url || /^(https?|socks5?):$/.test(URL.parse(url)?.protocol ?? '')) return url;
  // Not quoted, because it may hold a password.
  throw new ForgeError('INVALID_INPUT', 'The proxy variable does not hold a usable URL.', {
    detail: 'Set HTTPS_PROXY or HTTP_PROXY to an address such as http://proxy.example:8080, or unset it.',
  });
}

/** As undici chooses it. */
export function proxyHost(url: URL, { http, https }: Network['proxy']): string | undefined {
  return URL.parse(proxyUrl((url.protocol === 'https:' && https) || http))?.host;
}

/** Judges the very addresses that the socket is given, so that a name cannot change between the check and the use. */
function underRules(resolve: LookupFunction, judge: Judge): LookupFunction {
  return (hostname, options, found) =>
    resolve(hostname, { ...options, all: true }, (error, addresses) => {
      if (error || typeof addresses === 'string') return found(error, []);
      const refusals = addresses.map(({ address }) => judge(address));
      const allowed = addresses.filter((_, index) => !refusals[index]);
      found(allowed.length > 0 ? null : (refusals[0] ?? null), allowed);
    });
}

/** A proxy looks the name up itself, so this is all that can be known here. A name that only it knows passes. */
function refuseAheadOfProxy(url: URL, judge: Judge): Promise<void> {
  return new Promise((resolve, reject) =>
    underRules(lookup, judge)(url.hostname, {}, (error) => (error instanceof ForgeError ? reject(error) : resolve())),
  );
}

function dispatcherFor(url: URL, proxy: Network['proxy'], limits: OutboundLimits, judge?: Judge): Dispatcher {
  const local = isLoopback(url.hostname);
  const resolve: LookupFunction = local ? toLoopback : lookup;
  const connect = { lookup: judge ? underRules(resolve, judge) : resolve, autoSelectFamily: true };
  const options = {
    connectTimeout: CONNECT_LIMIT_MS,
    headersTimeout: limits.firstByteMs,
    bodyTimeout: limits.idleMs,
    maxResponseSize: limits.maxResponseBytes,
    ...((local || judge) && { connect }),
  };
  if (local) return new Agent(options);
  // Empty strings keep undici from reading this process's own variables, which are not the caller's.
  const routes = { httpProxy: proxyUrl(proxy.http), httpsProxy: proxyUrl(proxy.https), noProxy: proxy.none ?? '' };
  return new EnvHttpProxyAgent({ ...options, ...routes });
}

/** The one way out to the network. `close` ends every connection that it has opened. */
export class Outbound {
  /** By origin and allowlist, so that a long session reuses its connections. */
  private readonly dispatchers = new Map<string, Dispatcher>();

  /** `rules` are for addresses that the user did not choose. */
  constructor(
    private readonly network: Network,
    private readonly limits: OutboundLimits,
    private readonly rules?: AddressRules,
  ) {}

  /** As far as the URL alone tells. The addresses of its name are judged as it is connected to. */
  requireAllowed(url: URL): void {
    const refusal = this.rules && findAddressRefusal(url, this.rules);
    if (refusal) throw refusal;
  }

  /** A redirect is returned and never followed, so neither a key nor a body goes where the user did not send it. */
  async fetch(
    url: URL,
    request: Pick<RequestInit, 'method' | 'headers' | 'signal'> & { body?: string },
  ): Promise<Response> {
    const { network, rules } = this;
    this.requireAllowed(url);
    const local = isLoopback(url.hostname);
    const proxy = local ? undefined : proxyHost(url, network.proxy);
    const { offline, allowlist } = await network.announce({
      url: url.origin + url.pathname,
      local,
      proxy,
      bytes: Buffer.byteLength(request.body ?? ''),
    });
    if (offline && !local) {
      throw new ForgeError('TOOL_NOT_ALLOWED', `Offline mode allows no request to ${url.host}.`, {
        detail:
          'Use a server on this machine, at localhost. Or turn the setting "offline" off, and unset FORGEPILOT_OFFLINE.',
      });
    }
    const judge: Judge | undefined =
      (rules ?? allowlist) &&
      ((address) =>
        (rules && findAddressRefusal(url, rules, address)) ?? (allowlist && findUnlisted(url, allowlist, address)));
    if (judge && proxy) await refuseAheadOfProxy(url, judge);
    const key = JSON.stringify([url.origin, allowlist]);
    const dispatcher = this.dispatchers.get(key) ?? dispatcherFor(url, network.proxy, this.limits, judge);
    this.dispatchers.set(key, dispatcher);
    return (await fetch(url, { ...request, dispatcher, redirect: 'manual' }).catch((error: Error) =>
      Promise.reject(allowlist && error.cause instanceof ForgeError ? error.cause : error),
    )) as Response;
  }

  async close(): Promise<void> {
    const dispatchers = [...this.dispatchers.values()];
    this.dispatchers.clear();
    await Promise.all(dispatchers.map((dispatcher) => dispatcher.destroy()));
  }
}

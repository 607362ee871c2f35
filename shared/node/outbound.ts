import { isIPv4 } from 'node:net';
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import type { Caller } from '../domain/caller';
import { ForgeError } from '../errors';

export type Network = Pick<Caller, 'offline' | 'proxy'>;

export interface OutboundLimits {
  /** Until the response's headers arrive. */
  firstByteMs: number;
  /** Between two pieces of the body. */
  idleMs: number;
  maxResponseBytes: number;
}

/** A server that is there accepts a connection well within this, even across the world. */
const CONNECT_LIMIT_MS = 10_000;

/** Takes a URL's `hostname`, in which every spelling of an address has been normalised. */
export function isLoopback(hostname: string): boolean {
  return isIPv4(hostname) ? hostname.startsWith('127.') : hostname === 'localhost' || hostname === '[::1]';
}

function proxyUrl(value = ''): string {
  const url = value && !value.includes('://') ? `http://${value}` : value;
  if (!url || /^(https?|socks5?):$/.test(URL.parse(url)?.protocol ?? '')) return url;
  // Not quoted, because it may hold a password.
  throw new ForgeError('INVALID_INPUT', 'The proxy variable does not hold a usable URL.', {
    detail: 'Set HTTPS_PROXY or HTTP_PROXY to an address such as http://proxy.example:8080, or unset it.',
  });
}

function dispatcherFor(url: URL, { offline, proxy }: Network, limits: OutboundLimits): Dispatcher {
  const options = {
    connectTimeout: CONNECT_LIMIT_MS,
    headersTimeout: limits.firstByteMs,
    bodyTimeout: limits.idleMs,
    maxResponseSize: limits.maxResponseBytes,
  };
  if (isLoopback(url.hostname)) return new Agent(options);
  if (offline) {
    throw new ForgeError('TOOL_NOT_ALLOWED', `Offline mode allows no request to ${url.host}.`, {
      detail: 'Use a server on this machine, at localhost, or unset FORGEPILOT_OFFLINE.',
    });
  }
  // Empty strings keep undici from reading this process's own variables, which are not the caller's.
  const routes = { httpProxy: proxyUrl(proxy.http), httpsProxy: proxyUrl(proxy.https), noProxy: proxy.none ?? '' };
  return new EnvHttpProxyAgent({ ...options, ...routes });
}

/** The one way out to the network. `close` ends every connection that it has opened. */
export class Outbound {
  private readonly dispatchers: Dispatcher[] = [];

  constructor(
    private readonly network: Network,
    private readonly limits: OutboundLimits,
  ) {}

  /** A redirect is returned and never followed, so neither a key nor a body goes where the user did not send it. */
  async fetch(url: URL, request: Pick<RequestInit, 'method' | 'headers' | 'body' | 'signal'>): Promise<Response> {
    const dispatcher = dispatcherFor(url, this.network, this.limits);
    this.dispatchers.push(dispatcher);
    return (await fetch(url, { ...request, dispatcher, redirect: 'manual' })) as Response;
  }

  async close(): Promise<void> {
    await Promise.all(this.dispatchers.splice(0).map((dispatcher) => dispatcher.destroy()));
  }
}

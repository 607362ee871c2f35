import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { Caller } from '@shared/domain/caller';
import { isSameSecret } from '@shared/node/socket-address';
import type { Connections, WebServerOptions } from '../../host';

/**
 * Whether the request names this machine. A page can rebind its own domain to our address, but it cannot make a
 * browser send an IP address or one of our names. The port is not compared, since an SSH forward changes it.
 */
export function hasOwnHost({ host = '' }: IncomingHttpHeaders, listeningOn: string): boolean {
  const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '') ?? '';
  const ownNames = ['localhost', listeningOn, hostname()].map((own) => own.toLowerCase());
  return isIP(name) !== 0 || ownNames.includes(name);
}

/** Programs send no `Origin`. A browser always does with a WebSocket, and it must be the workbench's own page. */
export function hasOwnOrigin({ origin, host }: IncomingHttpHeaders): boolean {
  return origin === undefined || URL.parse(origin)?.host === host?.toLowerCase();
}

function bearerToken({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  return /^Bearer (.*)$/i.exec(authorization)?.[1];
}

function subprotocolToken({ 'sec-websocket-protocol': protocols = '' }: IncomingHttpHeaders): string {
  return Buffer.from(/(?:^|,)\s*token\.([0-9a-f]+)\s*(?:,|$)/.exec(protocols)?.[1] ?? '', 'hex').toString();
}

export function hasBearerToken(headers: IncomingHttpHeaders, token: string): boolean {
  return isSameSecret(bearerToken(headers) ?? '', token);
}

export function hasTokenSubprotocol(headers: IncomingHttpHeaders, token: string): boolean {
  return isSameSecret(subprotocolToken(headers), token);
}

/** Who sends a request, by its bearer token or its WebSocket subprotocol and by nothing else. Null is nobody. */
export function callerOf(
  headers: IncomingHttpHeaders,
  connections: Connections,
  { token, caller }: Pick<WebServerOptions, 'token' | 'caller'>,
): Caller | null {
  const bearer = bearerToken(headers);
  const isStarter = bearer === undefined ? hasTokenSubprotocol(headers, token) : hasBearerToken(headers, token);
  return isStarter ? caller : connections.callerOfToken(bearer ?? subprotocolToken(headers), caller);
}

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

function presentedToken({ authorization, 'sec-websocket-protocol': protocols = '' }: IncomingHttpHeaders): string {
  if (authorization !== undefined && /^Bearer /i.test(authorization)) return authorization.slice('Bearer '.length);
  return Buffer.from(/(?:^|,)\s*token\.([0-9a-f]+)\s*(?:,|$)/.exec(protocols)?.[1] ?? '', 'hex').toString();
}

/** Who sends a request, by its bearer token or its WebSocket subprotocol and by nothing else. Null is nobody. */
export function callerOf(
  headers: IncomingHttpHeaders,
  connections: Connections,
  { token, caller }: Pick<WebServerOptions, 'token' | 'caller'>,
): Caller | null {
  const presented = presentedToken(headers);
  return isSameSecret(presented, token) ? caller : connections.callerOfToken(presented, caller);
}

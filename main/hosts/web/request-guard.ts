import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { tokenSubprotocol } from '@shared/api/web-address';
import { isSameSecret } from '@shared/node/socket-address';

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

export function hasBearerToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  return isSameSecret(/^Bearer (.*)$/i.exec(authorization)?.[1] ?? '', token);
}

export function hasTokenSubprotocol(headers: IncomingHttpHeaders, token: string): boolean {
  const offered = headers['sec-websocket-protocol']?.split(',').map((protocol) => protocol.trim());
  return isSameSecret(offered?.find((protocol) => protocol.startsWith('token.')) ?? '', tokenSubprotocol(token));
}

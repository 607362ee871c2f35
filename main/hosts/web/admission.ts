import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller } from '@shared/domain/caller';
import type { Connections, WebServerOptions } from '../../host';
import { pageHeaders } from '../page-headers';
import { type Limits, MAX_BODY_BYTES } from './limits';
import { refuse, refuseLargeBody, refuseToken } from './refusals';
import { callerOf, hasOwnHost, hasOwnOrigin } from './request-guard';

/** Spread it into the options of a route that anyone may ask for. Every other route needs a token. */
export const withoutToken = { config: { isOpen: true } };

const callers = new WeakMap<FastifyRequest, Caller>();

export function admittedCaller(request: FastifyRequest): Caller {
  const caller = callers.get(request);
  if (!caller) throw new Error('An open route has no caller.');
  return caller;
}

/** Whom a limit counts against. More tokens give a user no larger share. */
export function userOf({ identity }: Caller): string {
  return `${identity.tenant}/${identity.user}`;
}

function needsToken({ url, routeOptions }: FastifyRequest): boolean {
  if ((routeOptions.config as { isOpen?: boolean }).isOpen) return false;
  // The workbench's files are open. An unknown address of the API falls to their route, and must not say what exists.
  return routeOptions.url === undefined || routeOptions.url === '/*' ? url.startsWith('/api/') : true;
}

/** Decides from a request's headers alone, before any of its body is read. */
export function guardRequests(
  app: FastifyInstance,
  connections: Connections,
  options: WebServerOptions,
  limits: Limits,
): void {
  const publicUrl = options.publicUrl === undefined ? undefined : new URL(options.publicUrl);
  app.addHook('onRequest', async (request, reply) => {
    const { headers } = request;
    reply.headers(pageHeaders);
    if (!hasOwnHost(headers, options.host) && !(publicUrl && hasOwnHost(headers, publicUrl.hostname))) {
      const detail = 'Use its IP address or "localhost", or serve with --public-url and that name.';
      return refuse(reply, 403, 'This server does not answer to that host name.', detail);
    }
    if (!hasOwnOrigin(headers) && headers.origin !== publicUrl?.origin)
      return refuse(reply, 403, 'Requests from other sites are refused.', '');

    if (needsToken(request)) {
      reply.header('cache-control', 'no-store');
      const caller = callerOf(headers, connections, options);
      if (!caller) {
        limits.wrongTokens.take(request.ip);
        return refuseToken(reply);
      }
      limits.requests.take(userOf(caller));
      callers.set(request, caller);
    } else limits.openRequests.take(request.ip);
    // Fastify's own refusal closes the connection, and a client that is still sending then never reads it.
    if (Number(headers['content-length']) > MAX_BODY_BYTES) return refuseLargeBody(reply);
  });
}

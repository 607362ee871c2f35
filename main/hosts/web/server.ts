import { type AddressInfo, isIPv6 } from 'node:net';
import fastifyStatic from '@fastify/static';
import fastifyWebsocket from '@fastify/websocket';
import Fastify, { type FastifyInstance, type FastifyReply } from 'fastify';
import { RPC_PATH, RPC_SUBPROTOCOL, SESSION_PATH } from '@shared/api/web-address';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { distPath } from '@shared/node/installation';
import type { Connections, WebServer, WebServerOptions } from '../../host';
import { pageHeaders } from '../page-headers';
import { hasBearerToken, hasOwnHost, hasOwnOrigin, hasTokenSubprotocol } from './request-guard';
import { webSocketChannel } from './websocket-channel';

/** Above the largest valid request, which is fifty answers of the greatest length. */
const MAX_PAYLOAD_BYTES = 8 * 1024 * 1024;

function refuse(reply: FastifyReply, status: number, message: string, detail: string): FastifyReply {
  return reply.code(status).send({ error: toErrorData(new ForgeError('INVALID_INPUT', message, { detail })) });
}

function refuseToken(reply: FastifyReply): FastifyReply {
  const detail = 'Use the address that "forgepilot serve" printed.';
  return refuse(reply.header('www-authenticate', 'Bearer'), 401, 'The token is missing or wrong.', detail);
}

async function createApp(
  connections: Connections,
  { host, token, caller }: WebServerOptions,
): Promise<FastifyInstance> {
  const app = Fastify({ bodyLimit: MAX_PAYLOAD_BYTES, forceCloseConnections: true });
  await app.register(fastifyWebsocket, {
    // Left alone, ws would answer with the first subprotocol offered, which may be the token.
    options: { maxPayload: MAX_PAYLOAD_BYTES, handleProtocols: () => RPC_SUBPROTOCOL },
    // A polite close waits half a minute for a tab that does not answer.
    preClose(done) {
      for (const client of app.websocketServer.clients) client.terminate();
      done();
    },
  });

  app.addHook('onRequest', async ({ headers }, reply) => {
    reply.headers(pageHeaders);
    if (!hasOwnHost(headers, host)) {
      const detail = 'Use its IP address or "localhost", or serve with --host and that name.';
      return refuse(reply, 403, 'This server does not answer to that host name.', detail);
    }
    if (!hasOwnOrigin(headers)) return refuse(reply, 403, 'Requests from other sites are refused.', '');
  });
  app.setNotFoundHandler((_request, reply) => refuse(reply, 404, 'There is nothing at this address.', ''));

  app.get('/api/health', () => ({ ok: true }));
  app.get(SESSION_PATH, ({ headers }, reply) =>
    hasBearerToken(headers, token) ? reply.code(204).header('cache-control', 'no-store').send() : refuseToken(reply),
  );
  app.get(
    RPC_PATH,
    {
      websocket: true,
      onRequest: async ({ headers }, reply) => (hasTokenSubprotocol(headers, token) ? undefined : refuseToken(reply)),
    },
    (socket) => connections.attach(webSocketChannel(socket), caller),
  );
  await app.register(fastifyStatic, { root: distPath('renderer'), dotfiles: 'ignore' });
  return app;
}

function explainListenError(error: unknown, { host, port }: WebServerOptions): unknown {
  const explained = (message: string, detail: string): ForgeError =>
    new ForgeError('IO_ERROR', message, { detail, recoverable: true, context: { host, port }, cause: error });
  const otherPort = 'Choose another with --port, or a free one with --port 0.';
  if (hasCode(error, 'EADDRINUSE')) return explained(`Port ${port} on ${host} is in use.`, otherPort);
  if (hasCode(error, 'EACCES')) return explained(`You may not listen on port ${port}.`, otherPort);
  if (hasCode(error, 'EADDRNOTAVAIL', 'ENOTFOUND', 'EAI_AGAIN', 'EINVAL')) {
    return explained(`"${host}" is not an address of this machine.`, 'Leave out --host to listen on loopback.');
  }
  return error;
}

function originOf(host: string, port: number): string {
  // No browser can go to "every address"; loopback is one of them.
  const name = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

export async function startWebServer(connections: Connections, options: WebServerOptions): Promise<WebServer> {
  const app = await createApp(connections, options);
  try {
    await app.listen({ host: options.host, port: options.port });
  } catch (error) {
    await app.close();
    throw explainListenError(error, options);
  }
  return { origin: originOf(options.host, (app.server.address() as AddressInfo).port), close: () => app.close() };
}

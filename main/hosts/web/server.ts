import { type AddressInfo, isIPv6 } from 'node:net';
import fastifyStatic from '@fastify/static';
import fastifyWebsocket from '@fastify/websocket';
import Fastify, { type FastifyInstance } from 'fastify';
import { RPC_PATH, RPC_SUBPROTOCOL, SESSION_PATH } from '@shared/api/web-address';
import { ForgeError, hasCode } from '@shared/errors';
import { distPath } from '@shared/node/installation';
import type { Connections, WebServer, WebServerOptions } from '../../host';
import { admittedCaller, guardRequests, userOf } from './admission';
import { guardCalls } from './call-limits';
import { addInboundRoutes } from './inbound-routes';
import { Limits, MAX_BODY_BYTES } from './limits';
import { refuseAddress, sendError } from './refusals';
import { addRestRoutes } from './rest';
import { webSocketChannel } from './websocket-channel';

/** Above the workbench's largest valid request, which is an attachment of the greatest size. */
const MAX_FRAME_BYTES = 8 * 1024 * 1024;
/** The broker needs file descriptors for its own work too. */
const MAX_CONNECTIONS = 4096;
/** For a request to arrive. Its answer may take longer. */
const REQUEST_TIMEOUT_MS = 60_000;

export async function createApp(connections: Connections, options: WebServerOptions): Promise<FastifyInstance> {
  const limits = new Limits();
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: true,
    // The forwarded address only says whose limits a request without a token counts against.
    trustProxy: options.publicUrl === undefined ? false : 'loopback, uniquelocal',
    // Java's client offers an upgrade to HTTP/2 with every request, which must stay an ordinary one.
    http: { shouldUpgradeCallback: ({ url }) => url === RPC_PATH },
    frameworkErrors: (error, _request, reply) => void sendError(reply, error),
  });
  app.server.maxConnections = MAX_CONNECTIONS;
  await app.register(fastifyWebsocket, {
    // Left alone, ws would answer with the first subprotocol offered, which may be the token.
    options: { maxPayload: MAX_FRAME_BYTES, handleProtocols: () => RPC_SUBPROTOCOL },
    // A polite close waits half a minute for a tab that does not answer.
    preClose(done) {
      for (const client of app.websocketServer.clients) client.terminate();
      done();
    },
  });

  guardRequests(app, connections, options, limits);
  app.setErrorHandler((error, _request, reply) => sendError(reply, error));
  app.setNotFoundHandler(refuseAddress);

  app.get(SESSION_PATH, (_request, reply) => reply.code(204).send());
  app.get(
    RPC_PATH,
    {
      websocket: true,
      onRequest: async (request) => limits.webSockets.hold(userOf(admittedCaller(request)), request.socket),
    },
    (socket, request) => {
      const caller = admittedCaller(request);
      // The token that `serve` printed acts as the server's owner, whom no limit could hold.
      if (caller.tokenId === undefined) return connections.attach(webSocketChannel(socket), caller);
      const user = userOf(caller);
      const channel = webSocketChannel(socket, (bytes) => limits.messageBytes.borrow(user, bytes));
      connections.attach(channel, caller, guardCalls(limits, user));
    },
  );
  await app.register(async (scope) => addRestRoutes(scope, connections, limits));
  await app.register(async (scope) => addInboundRoutes(scope, connections, options.caller, limits));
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

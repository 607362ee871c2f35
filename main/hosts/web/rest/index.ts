import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { readBuildId } from '@shared/node/installation';
import type { Connections } from '../../../host';
import { admittedCaller, userOf, withoutToken } from '../admission';
import type { Limits } from '../limits';
import { parseBody, readInput } from './input';
import { openLocalSession } from './local-session';
import { describeApi, HEALTH_PATH, OPENAPI_PATH } from './openapi';
import type { Route } from './route';
import { routes } from './routes';
import { type StreamRoute, streamRoutes } from './stream-routes';

/** Give it a scope of its own, since it replaces the parsers of bodies. */
export function addRestRoutes(app: FastifyInstance, connections: Connections, limits: Limits): void {
  async function answer(route: Route, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const caller = admittedCaller(request);
    const input = readInput(route, request);
    // Held until the work is done, which goes on when its client hangs up.
    const free = limits.requestsUnderWay.take(userOf(caller));
    const broker = openLocalSession((channel) => connections.attach(channel, caller));
    try {
      const output = await route.answer(broker, input, request.headers);
      reply
        .code(route.status ?? 200)
        .type('application/json')
        .send(JSON.stringify(output));
    } finally {
      broker.close();
      free();
    }
    return reply;
  }

  function stream(route: StreamRoute, request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const caller = admittedCaller(request);
    const input = readInput(route, request) as { taskId: string };
    const { raw: response } = reply;
    limits.streams.hold(userOf(caller), response);
    const openSession: Parameters<StreamRoute['send']>[0]['openSession'] = (onNews) => {
      const broker = openLocalSession((channel) => connections.attach(channel, caller), onNews);
      if (response.destroyed) broker.close();
      response.once('close', () => broker.close());
      // The broker closes the session of a token that is revoked.
      void broker.closed.then(() => response.headersSent && !response.writableEnded && response.destroy());
      return broker;
    };
    return route.send({ request, reply, openSession }, input);
  }

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: FastifyRequest, body: Buffer) =>
    parseBody(body),
  );

  let document: string | undefined;
  app.get(HEALTH_PATH, withoutToken, () => ({ ok: true }));
  app.get(OPENAPI_PATH, (_request, reply) =>
    reply.type('application/json').send((document ??= JSON.stringify(describeApi(readBuildId().version)))),
  );
  for (const route of routes) {
    app.route({ method: route.verb, url: route.path, handler: (request, reply) => answer(route, request, reply) });
  }
  for (const route of streamRoutes) {
    app.get(route.path, { exposeHeadRoute: false }, (request, reply) => stream(route, request, reply));
  }
}

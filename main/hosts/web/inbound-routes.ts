import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller } from '@shared/domain/caller';
import { INBOUND_PATH, SIGNATURE_HEADER, TIMESTAMP_HEADER } from '@shared/domain/notify-terms';
import type { Connections } from '../../host';
import { withoutToken } from './admission';
import type { Limits } from './limits';
import { refuse } from './refusals';
import { openLocalSession } from './rest/local-session';

/** Give it a scope of its own: a signature is over the very bytes that were sent. */
export function addInboundRoutes(
  app: FastifyInstance,
  connections: Connections,
  starter: Caller,
  limits: Limits,
): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: FastifyRequest, body: Buffer) => body);
  app.route<{ Params: { tenant: string; name: string }; Body: Buffer | undefined }>({
    ...withoutToken,
    method: ['GET', 'POST'],
    url: `${INBOUND_PATH}/:tenant/:name`,
    exposeHeadRoute: false,
    async handler({ params, method, url, headers, body = Buffer.alloc(0), ip }, reply) {
      reply.header('cache-control', 'no-store');
      const answer = await connections.receiveInbound({
        ...params,
        method: method === 'GET' ? 'GET' : 'POST',
        query: new URL(url, 'http://server').searchParams,
        timestamp: String(headers[TIMESTAMP_HEADER] ?? ''),
        signature: String(headers[SIGNATURE_HEADER] ?? ''),
        body,
        starter,
        async createTask(caller, task) {
          limits.requests.take(`${caller.identity.tenant}/${caller.identity.user}`);
          const broker = openLocalSession((channel) => connections.attach(channel, caller));
          return broker.call('tasks.create', task).finally(() => broker.close());
        },
      });
      if (answer) return reply.code(answer.status).type(`${answer.type}; charset=utf-8`).send(answer.body);
      limits.wrongTokens.take(ip);
      return refuse(reply, 401, 'The signature is missing or wrong.', '');
    },
  });
}

import type { OutgoingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import Type, { type TObject } from 'typebox';
import type { BrokerProtocol } from '@shared/api';
import { taskId } from '@shared/api/tasks';
import { exactly } from '@shared/domain/schema';
import { isEnded } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { type Dispatch, dispatchTo, type Peer } from '@shared/rpc/peer';
import { EventStream } from './event-stream';
import type { Description } from './route';
import { readPatch } from './task-routes';

interface Exchange {
  request: FastifyRequest;
  reply: FastifyReply;
  /** The session lasts as long as the answer, and the answer no longer than the session. */
  openSession(onNews?: Dispatch): Peer<BrokerProtocol>;
}

/** A route whose answer is not JSON, and is sent as fast as the client reads it. */
export interface StreamRoute extends Description {
  input: TObject;
  contentType: string;
  /** What each status of a success means. */
  successes: Record<number, string>;
  send(exchange: Exchange, input: { taskId: string; after?: number }): Promise<unknown>;
}

const patch: StreamRoute = {
  verb: 'GET',
  path: '/api/tasks/:taskId/patch',
  name: 'tasksPatch',
  summary: 'Download the change as a patch of any size, byte for byte',
  calls: 'tasks.diff',
  input: exactly({ taskId }),
  contentType: 'text/x-diff',
  successes: { 200: 'A patch that `git apply` accepts; empty if nothing has changed.' },
  async send({ reply, openSession }, input) {
    const chunks = readPatch(openSession(), input.taskId);
    // Before the headers, so that an unknown task gets its status.
    const first = await chunks.next();
    async function* bytes(): AsyncGenerator<Buffer> {
      if (!first.done) yield first.value.bytes;
      for await (const chunk of chunks) yield chunk.bytes;
    }
    return reply.type(patch.contentType).send(Readable.from(bytes(), { objectMode: false }));
  },
};

const events: StreamRoute = {
  verb: 'GET',
  path: '/api/tasks/:taskId/stream',
  name: 'eventsStream',
  summary: "Follow a task's events until it ends",
  calls: 'events.subscribe',
  headers: {
    'Last-Event-ID': {
      description: 'The id of the last event received. It takes the place of `after`.',
      schema: Type.Optional(Type.String({ pattern: '^\\d{1,15}$' })),
    },
  },
  input: exactly({ taskId, after: Type.Optional(Type.Integer({ minimum: 0 })) }),
  contentType: 'text/event-stream',
  successes: {
    200: 'Server-sent events. An unnamed one is a `TaskEvent`, with its `sequence` as its id. One named `delta` is a `MessageDelta`, has no id, and is not sent again.',
    204: 'The task has ended, and there is no later event.',
  },
  async send({ request, reply, openSession }, input) {
    const lastId = request.headers['last-event-id']?.toString() || undefined;
    const after = lastId === undefined ? (input.after ?? 0) : /^\d{1,15}$/.test(lastId) ? Number(lastId) : Infinity;
    const stream = new EventStream(reply.raw, after);
    const broker = openSession(dispatchTo(stream.news));
    const task = await broker.call('tasks.get', { taskId: input.taskId });
    if (after > task.sequence)
      throw new ForgeError('INVALID_INPUT', 'Last-Event-ID or "after" is not an id that this stream gave.');
    // The one answer that stops an EventSource from connecting again.
    if (isEnded(task.status) && after === task.sequence) return reply.code(204).send();
    await broker.call('events.subscribe', { taskId: task.id });

    // Without the second header, nginx holds events back until its buffer is full.
    reply.headers({ 'content-type': events.contentType, 'x-accel-buffering': 'no' }).hijack();
    reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders).flushHeaders();
    return stream.run(broker, task.id).then(
      () => void reply.raw.end(),
      // A cut connection tells the client to ask again, and that request gets the error.
      () => void reply.raw.destroy(),
    );
  },
};

export const streamRoutes: StreamRoute[] = [patch, events];

import Type from 'typebox';
import { api } from '@shared/api';
import { taskId } from '@shared/api/tasks';
import { TaskEvent } from '@shared/domain/events';
import { exactly, nullable } from '@shared/domain/schema';
import { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { type Broker, shaped } from './route';

/** The answer is one JSON string, which the broker must build without keeping other clients waiting. */
const MAX_PATCH_BYTES = 8 * 1024 * 1024;

const { projectId: _projectId, idempotencyKey, ...taskOptions } = api['tasks.create'].params.properties;

/** Opening a folder lists all its files, so only an unknown one is opened. */
async function findProjectId(broker: Broker, path: string): Promise<string> {
  const known = await broker.call('search.findProject', { path });
  return known?.projectId ?? (await broker.call('projects.open', { path })).id;
}

export const postTask = shaped({
  verb: 'POST',
  path: '/api/tasks',
  name: 'tasksCreate',
  summary: 'Queue a task',
  calls: 'tasks.create',
  status: 202,
  headers: {
    'Idempotency-Key': {
      description: 'A repeat with the same key and body gives the task that the first request made.',
      schema: idempotencyKey,
    },
  },
  input: exactly({
    project: Type.String({ minLength: 1, maxLength: 4096, description: 'The full path of a folder on the server.' }),
    ...taskOptions,
  }),
  output: Task,
  answer: async (broker, { project, ...options }, headers) =>
    broker.call('tasks.create', {
      ...options,
      projectId: await findProjectId(broker, project),
      idempotencyKey: headers['idempotency-key']?.toString(),
    }),
});

export async function* readPatch(broker: Broker, id: string): AsyncGenerator<{ bytes: Buffer; size: number }> {
  const { artifact } = await broker.call('tasks.diff', { taskId: id });
  for (let offset = 0, size = Infinity; artifact !== null && offset < size;) {
    const chunk = await broker.call('artifacts.read', { taskId: id, artifact, offset });
    ({ nextOffset: offset, size } = chunk);
    yield { bytes: Buffer.from(chunk.base64, 'base64'), size };
  }
}

export const getDiff = shaped({
  verb: 'GET',
  path: '/api/tasks/:taskId/diff',
  name: 'tasksDiff',
  summary: 'Get the change as a patch, in JSON',
  calls: 'tasks.diff',
  input: exactly({ taskId }),
  output: Type.Object({ patch: Type.String() }),
  async answer(broker, input) {
    const chunks: Buffer[] = [];
    for await (const { bytes, size } of readPatch(broker, input.taskId)) {
      if (size > MAX_PATCH_BYTES) {
        throw new ForgeError('INVALID_INPUT', 'The patch is over 8 MB, which is too large for JSON.', {
          detail: 'Ask for /patch in place of /diff.',
        });
      }
      chunks.push(bytes);
    }
    return { patch: Buffer.concat(chunks).toString() };
  },
});

export const listEvents = shaped({
  verb: 'GET',
  path: '/api/tasks/:taskId/events',
  name: 'eventsList',
  summary: "List a task's events, oldest first, a page at a time",
  calls: 'events.list',
  input: exactly({ taskId, cursor: Type.Optional(Type.String({ pattern: '^\\d{1,15}$' })) }),
  output: Type.Object({ events: Type.Array(Type.Unsafe<TaskEvent>(TaskEvent)), next: nullable(Type.String()) }),
  async answer(broker, { taskId: prefix, cursor = '0' }) {
    const events = await broker.call('events.list', { taskId: prefix, after: Number(cursor) });
    const last = events.at(-1)?.sequence ?? Infinity;
    const { sequence } = await broker.call('tasks.get', { taskId: prefix });
    return { events, next: last < sequence ? String(last) : null };
  },
});

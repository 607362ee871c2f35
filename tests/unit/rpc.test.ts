import { queryObjects } from 'node:v8';
import { EventCursor } from '@shared/api/paging';
import { ForgeError } from '@shared/errors';
import type { Channel } from '@shared/rpc/channel';
import { connect, dispatchTo } from '@shared/rpc/peer';
import { expect, onTestFinished, test } from 'vitest';

function channelPair(): Channel[] {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  return [port1, port2].map((port) => ({
    send: (message) => port.postMessage(JSON.stringify(message)),
    listen: (onMessage, onClose) => port.on('message', (text) => onMessage(JSON.parse(text))).on('close', onClose),
    close: () => port.close(),
  }));
}

function peers(handlers) {
  const [near, far] = channelPair();
  const server = connect(far, 'The client', dispatchTo(handlers));
  return { near, server, client: connect(near, 'The server', dispatchTo({ name: () => 'client' })) };
}

test('calls go both ways over one channel', async () => {
  const { client, server } = peers({ greet: async ({ word }) => `${word}, ${await server.call('name', null)}` });
  expect(await client.call('greet', { word: 'Hello' })).toBe('Hello, client');
});

test('an error keeps its whole shape', async () => {
  const options = { detail: 'Next.', recoverable: true, context: { paths: ['a'] } };
  const { client } = peers({ fail: () => Promise.reject(new ForgeError('PATCH_CONFLICT', 'Cause.', options)) });
  await expect(client.call('fail', null)).rejects.toMatchObject({
    code: 'PATCH_CONFLICT',
    message: 'Cause.',
    ...options,
  });
});

test('pending and later calls are rejected when the peer goes', async () => {
  const { client, server } = peers({ hang: () => (server.close(), new Promise(() => {})) });
  await expect(client.call('hang', null)).rejects.toMatchObject({
    code: 'PROCESS_EXITED',
    message: 'The server stopped.',
  });
  await expect(client.call('hang', null)).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
});

test('a closed connection sends nothing more, and is not kept in memory', async () => {
  const sent: unknown[] = [];
  class Line implements Channel {
    send = (message: unknown) => void sent.push(message);
    listen() {}
    close() {}
  }
  const count = () => queryObjects(Line, { format: 'count' });
  const before = count();
  for (let made = 0; made < 20; made++) connect(new Line(), 'The server', dispatchTo({})).close();
  expect(sent).toEqual([]);
  // The last may linger in a register.
  await expect.poll(count, { timeout: 20_000 }).toBeLessThanOrEqual(before + 1);
});

test('a peer reaches the declared methods and nothing else', async () => {
  const { client, near } = peers({ ping: () => 'pong' });
  near.send({ id: '1', type: 'SET', path: ['__proto__', 'planted'], value: { type: 'RAW', value: 1 } });
  for (const junk of [null, 'text', { type: 'APPLY', path: [], argumentList: [null] }, { type: 'RELEASE' }])
    near.send(junk);
  await expect(client.call('constructor', null)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect(await client.call('ping', null)).toBe('pong');
  expect('planted' in (async () => {})).toBe(false);
});

test('live and stored events merge without gaps or repeats', async () => {
  const event = (sequence, taskId = 't') => ({ taskId, sequence });
  const delivered: number[] = [];
  const cursor = new EventCursor('t', ({ sequence }) => delivered.push(sequence));
  for (const live of [event(3), event(1, 'other'), event(5)]) cursor.accept(live);
  await cursor.catchUp({ call: async (_method, { after }) => [1, 2, 3].slice(after, after + 2).map((n) => event(n)) });
  for (const live of [event(3), event(4)]) cursor.accept(live);
  expect(delivered).toEqual([1, 2, 3, 4, 5]);
});

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { RPC_PATH, RPC_SUBPROTOCOL, tokenSubprotocol } from '@shared/api/web-address';
import { ForgeError } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import type { Channel } from '@shared/rpc/channel';
import { connect, type Dispatch } from '@shared/rpc/peer';
import { expect, onTestFinished, test } from 'vitest';
import { parsePublicUrl, warnOfExposure } from '../../cli/serve-address';
import type { CallGuard } from '../../main/host';
import { serveWeb } from '../../main/hosts/web';
import { guardCalls, largeMethods } from '../../main/hosts/web/call-limits';
import { Limits, MAX_BODY_BYTES, Rate } from '../../main/hosts/web/limits';

const token = 'a-token-for-this-test-only';
const signedIn = { authorization: `Bearer ${token}` };
const limits = new Limits();
const times = <Value>(count: number, make: () => Promise<Value>) => Promise.all(Array.from({ length: count }, make));

/** The real server, in front of a broker that by default answers each call with what it was asked. */
async function serving(dispatch: Dispatch = (method, params) => ({ method, params }), publicUrl?: string) {
  const sessions: Channel[] = [];
  const connections = {
    attach: (channel: Channel, _caller: unknown, guard: CallGuard = async (_method, _params, run) => run()) => {
      sessions.push(channel);
      connect(channel, 'The client', (method, params) => guard(method, params, () => dispatch(method, params)));
    },
    callerOfToken: (secret: string) => (secret === 'stored' ? { ...callerFromEnvironment({}), tokenId: 'id' } : null),
    receiveInbound: async () => null,
  };
  const options = { host: '127.0.0.1', port: 0, token, caller: callerFromEnvironment({}), publicUrl };
  const server = await serveWeb(connections, options);
  onTestFinished(() => server.close());
  const send = (address: string, init: RequestInit = {}) =>
    fetch(server.origin + address, { headers: signedIn, ...init });
  /** `fetch` does not let Host or Upgrade be set. */
  const statusOf = (address: string, headers: object) =>
    new Promise((resolve, reject) => {
      request(server.origin + address, { headers: { ...headers }, agent: false }, ({ statusCode }) =>
        resolve(statusCode),
      )
        .on('upgrade', ({ statusCode }, socket) => resolve(socket.on('error', () => {}) && statusCode))
        .on('error', reject)
        .end();
    });
  return { server, sessions, send, statusOf };
}

const errorOf = async (response: Response) => ({ status: response.status, ...JSON.parse(await response.text()).error });
const waitingTask = { id: 't', status: 'awaitingPlanApproval', sequence: 0 };
const upgrade = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
  'sec-websocket-protocol': `${RPC_SUBPROTOCOL}, ${tokenSubprotocol(token)}`,
};

test('a body may have a byte order mark or any content type, and a query has types', async () => {
  const { send, statusOf } = await serving();
  const headers = { ...signedIn, 'content-type': 'application/x-www-form-urlencoded' };
  const rejected = await send('/api/tasks/4f/reject', { method: 'POST', headers, body: '\uFEFF{"message":"不"}\r\n' });
  expect(await rejected.json()).toEqual({ method: 'tasks.reject', params: { taskId: '4f', message: '不' } });
  const reject = (body: Buffer<ArrayBuffer>) => send('/api/tasks/4f/reject', { method: 'POST', body });
  const inUtf16 = await reject(Buffer.from('\uFEFF{"message":"不"}', 'utf16le'));
  expect(await inUtf16.json()).toMatchObject({ params: { message: '不' } });
  for (const body of [Buffer.from('{"message":"café"}', 'latin1'), gzipSync('{}')])
    expect(await errorOf(await reject(body))).toMatchObject({ status: 400, message: 'The body is not UTF-8 text.' });
  expect(await (await send('/api/audit?limit=5&task=12')).json()).toMatchObject({ params: { limit: 5, task: '12' } });
  expect(await statusOf('/api/tasks', { ...signedIn, connection: 'upgrade', upgrade: 'h2c' })).toBe(200);
});

test.each([
  ['POST', '/api/tasks', '{"goal": 7}', 'project is missing; goal must be string'],
  ['POST', '/api/tasks', '{"project": "/a", "goal": "b", "tenant": "other"}', 'tenant is not known'],
  ['POST', '/api/tasks', '{"goal":', 'not JSON'],
  ['POST', '/api/tasks', 'null', 'must be a JSON object'],
  ['POST', '/api/tasks/a/cancel', '{"taskId": "b"}', 'already in the path'],
  ['POST', '/api/tasks/a/apply?files=x', undefined, 'files belongs in the body'],
  ['GET', '/api/audit?limit=many', undefined, 'limit must be integer'],
  ['GET', '/api/tasks/%zz', undefined, 'not a valid url'],
])('%s %s with %s is refused before the broker hears of it', async (method, address, body, cause) => {
  const { send, sessions } = await serving();
  expect(await errorOf(await send(address, { method, body }))).toMatchObject({
    status: 400,
    code: 'INVALID_INPUT',
    message: expect.stringContaining(cause),
  });
  expect(sessions).toEqual([]);
});

test('without a token, an unknown address of the API looks like a known one', async () => {
  const { send } = await serving();
  for (const method of ['GET', 'POST']) {
    for (const address of ['/api/nothing', '/api/openapi.json', '/api/tasks'])
      expect((await send(address, { method, headers: {} })).status, address).toBe(401);
    expect((await send('/api/nothing', { method })).status).toBe(404);
  }
  expect((await send('/%61pi/tasks', { headers: {} })).status).toBe(401);
});

test('a known address names the methods that it takes', async () => {
  const { send } = await serving();
  for (const [method, address, allowed] of [
    ['GET', '/api/tasks/4f/apply?seen=1', 'POST'],
    ['POST', '/api/tasks/4f/diff', 'GET'],
    ['DELETE', '/api/tasks', 'GET, POST'],
  ] as const) {
    const { status, headers } = await send(address, { method });
    expect([status, headers.get('allow')]).toEqual([405, allowed]);
    expect((await send(address, { method, headers: {} })).status).toBe(401);
  }
});

test('a spent budget is 429, with the time until it is renewed', async () => {
  const resetsAt = new Date(Date.now() + 86_400_000).toISOString();
  const { send } = await serving(() => {
    throw new ForgeError('QUOTA_EXCEEDED', 'Spent.', { context: { resetsAt } });
  });
  const response = await send('/api/tasks/a/resume', { method: 'POST' });
  expect(Number(response.headers.get('retry-after'))).toBeGreaterThan(80_000);
  expect(await errorOf(response)).toMatchObject({ status: 429, code: 'QUOTA_EXCEEDED', context: { resetsAt } });
});

test('a body over 1 MB is refused without waiting for its end', async () => {
  const { send, server } = await serving();
  const post = (size: number) => send('/api/tasks/a/cancel', { method: 'POST', body: '{}'.padEnd(size) });
  expect((await post(MAX_BODY_BYTES)).status).toBe(200);
  expect(await errorOf(await post(3 * MAX_BODY_BYTES))).toMatchObject({ status: 413, code: 'INVALID_INPUT' });
  for (const [size, headers] of [
    [1, { 'content-length': MAX_BODY_BYTES + 1 }],
    [MAX_BODY_BYTES + 1, {}],
  ] as const) {
    const unfinished = request(`${server.origin}/api/tasks`, { method: 'POST', headers: { ...signedIn, ...headers } });
    unfinished.on('error', () => {}).write(' '.repeat(size));
    const [response] = (await once(unfinished, 'response')) as [IncomingMessage];
    expect(response.statusCode).toBe(413);
    unfinished.destroy();
  }
});

test('a flood of wrong tokens is cut short, and locks nobody out', async () => {
  const { send } = await serving();
  const guess = () => send('/api/tasks', { headers: { authorization: 'Bearer wrong' } });
  let guesses = 0;
  let response;
  while ((response = await guess()).status === 401) guesses++;
  expect(guesses).toBeGreaterThanOrEqual(limits.wrongTokens.burst);
  expect(response.headers.get('retry-after')).toBe('1');
  expect(await errorOf(response)).toMatchObject({ status: 429, code: 'RATE_LIMITED' });
  for (const address of ['/api/tasks', '/api/health']) expect((await send(address)).status).toBe(200);
});

test('200 tasks and more can be posted at once, and what is beyond the limit waits for none of them', async () => {
  const held = Promise.withResolvers<void>();
  const { send } = await serving(() => held.promise.then(() => ({ projectId: 'p' })));
  const post = () => send('/api/tasks', { method: 'POST', body: '{"project": "/a", "goal": "b"}' });
  const posts = Array.from({ length: limits.requestsUnderWay.size + 1 }, post);
  expect(await errorOf(await Promise.race(posts))).toMatchObject({ context: { limit: 'requestsUnderWay' } });
  held.resolve();
  expect((await Promise.all(posts)).filter(({ status }) => status === 202)).toHaveLength(400);
  expect((await post()).status).toBe(202);
});

test('a rate allows its burst, refills with time, and keeps keys apart', () => {
  const rate = new Rate('requests', 3, 2);
  const allowed = (key: string, now: number) => {
    for (let count = 0; ; count++) {
      try {
        rate.take(key, now);
      } catch {
        return count;
      }
    }
  };
  expect([allowed('a', 0), allowed('b', 0), allowed('a', 250), allowed('a', 1000), allowed('a', 1e6)]).toEqual([
    3, 3, 0, 2, 3,
  ]);
});

test('streams and WebSockets are counted, and give their places back', async () => {
  const { send, statusOf, sessions } = await serving(() => waitingTask);
  const streams = await times(limits.streams.size, () => send('/api/tasks/t/stream'));
  expect(new Set(streams.map(({ headers }) => headers.get('content-type')))).toEqual(new Set(['text/event-stream']));
  expect(await errorOf(await send('/api/tasks/t/stream'))).toMatchObject({ context: { limit: 'streams' } });
  expect(new Set(await times(limits.webSockets.size, () => statusOf(RPC_PATH, upgrade)))).toEqual(new Set([101]));
  expect(await statusOf(RPC_PATH, upgrade)).toBe(429);

  // As the broker does when a token is revoked.
  for (const session of sessions.slice(0, streams.length)) session.close();
  for (const stream of streams) await expect(stream.text()).rejects.toThrow();
  expect((await send('/api/tasks/t/stream')).status).toBe(200);
});

test("a stored token's WebSocket refuses a large call and a flood, and takes an attachment", async () => {
  const held = Promise.withResolvers<void>();
  const { server } = await serving((method) => (method === 'held' ? held.promise : 'done'));
  const socket = new WebSocket(server.origin + RPC_PATH, [RPC_SUBPROTOCOL, tokenSubprotocol('stored')]);
  await once(socket, 'open');
  const channel: Channel = {
    send: (message) => socket.send(JSON.stringify(message)),
    listen: (onMessage) => socket.addEventListener('message', ({ data }) => onMessage(JSON.parse(data))),
    close: () => socket.close(),
  };
  const { call } = connect<Record<string, (params: string) => unknown>>(channel, 'The server', () => null);
  await expect(call('tasks.get', 'x'.repeat(MAX_BODY_BYTES))).rejects.toThrow('over 1 MB');
  expect(largeMethods.toSorted()).toEqual(['files.save', 'tasks.apply', 'tasks.create', 'tasks.send']);
  // Together they are beyond the bytes that may come at once.
  const attachment = 'x'.repeat(6.6 * MAX_BODY_BYTES);
  expect(await times(5, () => call('tasks.create', attachment))).toEqual(Array(5).fill('done'));

  const waiting = times(limits.callsUnderWay.size, () => call('held', ''));
  await expect(call('tasks.get', '')).rejects.toMatchObject({ code: 'RATE_LIMITED' });
  held.resolve();
  await waiting;
  expect(await call('tasks.get', '')).toBe('done');
});

test('calls beyond the rate are not refused, and keep their order', async () => {
  const guard = guardCalls({ ...new Limits(), calls: new Rate('calls', 2, 1000) }, 'ada');
  const order: number[] = [];
  const sent = [...Array(50).keys()];
  await Promise.all(sent.map((number) => guard('terminals.write', {}, () => order.push(number))));
  expect(order).toEqual(sent);
  const rate = new Rate('calls', 2, 10);
  expect([rate.borrow('a', 2, 0), rate.borrow('a', 1, 0), rate.borrow('a', 1, 200)]).toEqual([0, 100, 0]);
});

test('the OpenAPI document has the signed routes, which need no token', async () => {
  const { paths } = JSON.parse(await (await (await serving()).send('/api/openapi.json')).text());
  expect(paths['/api/inbound/{tenant}/{name}']).toMatchObject({
    get: { security: [] },
    post: { security: [], requestBody: { content: { 'application/json': { schema: { required: ['goal'] } } } } },
  });
});

test('a public URL adds its host name and its origin, and no other', async () => {
  const { statusOf } = await serving(undefined, 'https://forge.test');
  const origin = 'https://forge.test';
  expect(await statusOf(RPC_PATH, { ...upgrade, host: 'forge.test', origin })).toBe(101);
  expect(await statusOf(RPC_PATH, { ...upgrade, origin })).toBe(101);
  expect(await statusOf(RPC_PATH, { ...upgrade, host: 'forge.test', origin: 'https://other.test' })).toBe(403);
  expect(await statusOf('/api/health', { host: 'other.test' })).toBe(403);
  expect(await (await serving()).statusOf('/api/health', { host: 'forge.test' })).toBe(403);

  expect(parsePublicUrl(' Forge.Test ')).toBe(origin);
  expect(parsePublicUrl('http://forge.test:8080/')).toBe('http://forge.test:8080');
  expect(() => parsePublicUrl('https://forge.test/pilot')).toThrow('under a path');
  expect(() => parsePublicUrl('ftp://forge.test')).toThrow('an address such as');
});

test('a forwarded address counts only behind a proxy', async () => {
  for (const [publicUrl, status] of [
    ['https://forge.test', 401],
    [undefined, 429],
  ] as const) {
    const { send } = await serving(undefined, publicUrl);
    let next = 0;
    const guess = async () =>
      (await send('/api/tasks', { headers: { 'x-forwarded-for': `2001:db8::${next++}` } })).status;
    expect(Math.max(...(await times(3 * limits.wrongTokens.burst, guess)))).toBe(status);
  }
});

test('whatever leaves the machine without TLS gets a warning', () => {
  for (const host of ['127.0.0.1', 'localhost', '::1']) expect(warnOfExposure(host, 'https://forge.test')).toBeNull();
  for (const host of ['0.0.0.0', '::', '127.example.test']) expect(warnOfExposure(host)).toContain('TLS');
  expect(warnOfExposure('127.0.0.1', 'http://forge.test')).toContain('TLS');
});

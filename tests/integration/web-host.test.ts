import { once } from 'node:events';
import { get } from 'node:http';
import { RPC_PATH, RPC_SUBPROTOCOL, SESSION_PATH, tokenSubprotocol } from '@shared/api/web-address';
import { callerFromEnvironment } from '@shared/node/caller';
import { expect, onTestFinished, test } from 'vitest';
import { serveWeb } from '../../main/hosts/web';

const token = 'a token, with "odd" characters';
const options = { host: '127.0.0.1', port: 0, token, caller: callerFromEnvironment({ FORGEPILOT_TENANT: 'acme' }) };
const upgrade = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
  'sec-websocket-protocol': `${tokenSubprotocol(token)}, ${RPC_SUBPROTOCOL}`,
};

/** No stored token and no signature is known. */
const strangers = { callerOfToken: () => null, receiveInbound: async () => null };

/** A server that answers each message with the tenant that its connection acts as. */
async function serving() {
  const server = await serveWeb(
    {
      ...strangers,
      attach: (channel, caller) =>
        channel.listen(
          (message) => channel.send([caller?.identity.tenant, message]),
          () => {},
        ),
    },
    options,
  );
  onTestFinished(() => server.close());

  const statusOf = (route: string, headers = {}) =>
    new Promise((resolve, reject) => {
      get(server.origin + route, { headers, agent: false }, (response) => resolve(response.resume().statusCode))
        .on('upgrade', (response, socket) => resolve(socket.destroy() && response.statusCode))
        .on('error', reject);
    });

  async function signIn() {
    const socket = new WebSocket(server.origin + RPC_PATH, [tokenSubprotocol(token), RPC_SUBPROTOCOL]);
    await once(socket, 'open');
    return socket;
  }
  return { server, statusOf, signIn };
}

test('health is open; the session and the WebSocket need the token', async () => {
  const { statusOf } = await serving();
  expect(await statusOf('/api/health')).toBe(200);
  expect(await statusOf(SESSION_PATH)).toBe(401);
  expect(await statusOf(SESSION_PATH, { authorization: 'Bearer another' })).toBe(401);
  expect(await statusOf(SESSION_PATH, { authorization: `Bearer ${token}` })).toBe(204);
  for (const offered of [RPC_SUBPROTOCOL, `${RPC_SUBPROTOCOL}, ${tokenSubprotocol('another')}`]) {
    expect(await statusOf(RPC_PATH, { ...upgrade, 'sec-websocket-protocol': offered })).toBe(401);
  }
  expect(await statusOf(RPC_PATH, upgrade)).toBe(101);
});

test.each([
  ['through an SSH forward', { host: 'localhost:9000', origin: 'http://localhost:9000' }, 101],
  ['over IPv6', { host: '[::1]:9000', origin: 'http://[::1]:9000' }, 101],
  ['under a rebound name', { host: 'other.test:9000', origin: 'http://other.test:9000' }, 403],
  ['from another site', { origin: 'http://other.test' }, 403],
  ['from another port', { host: 'localhost:9000', origin: 'http://localhost:9001' }, 403],
  ['from a sandboxed frame', { origin: 'null' }, 403],
])('a WebSocket %s', async (_how, headers, status) => {
  expect(await (await serving()).statusOf(RPC_PATH, { ...upgrade, ...headers })).toBe(status);
});

test("a browser acts as the server's caller, until the server closes", async () => {
  const { server, signIn } = await serving();
  const socket = await signIn();
  expect(socket.protocol).toBe(RPC_SUBPROTOCOL);
  socket.send('"hello"');
  expect((await once(socket, 'message'))[0].data).toBe('["acme","hello"]');
  await Promise.all([once(socket, 'close').catch(() => {}), server.close()]);
  expect(socket.readyState).toBe(WebSocket.CLOSED);
});

test.each([
  ['is not JSON', 'nonsense'],
  ['is too large', JSON.stringify('x'.repeat(9 * 1024 * 1024))],
])('a frame that %s ends its connection and not the server', async (_what, frame) => {
  const { signIn, statusOf } = await serving();
  const socket = await signIn();
  socket.send(frame);
  await new Promise((resolve) => socket.addEventListener('close', resolve));
  expect(await statusOf('/api/health')).toBe(200);
});

test('the page may load nothing remote, and no file beside it is served', async () => {
  const { server, statusOf } = await serving();
  const page = await fetch(server.origin);
  expect(await page.text()).toContain('<title>ForgePilot</title>');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get('content-security-policy')).not.toMatch(/http|\*|unsafe-eval/);
  expect([403, 404]).toContain(await statusOf('/..%2fbuild.json'));
});

test('a busy port is named, with the way out', async () => {
  const port = Number(new URL((await serving()).server.origin).port);
  await expect(serveWeb({ ...strangers, attach() {} }, { ...options, port })).rejects.toMatchObject({
    code: 'IO_ERROR',
    message: `Port ${port} on 127.0.0.1 is in use.`,
    detail: expect.stringContaining('--port'),
  });
});

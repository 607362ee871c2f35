import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import type { McpDefinition } from '@shared/domain/mcp';
import { readStartTime } from '@shared/node/process-tree';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../workers/exec/mcp/connection';
import { listenOnLoopback } from '../support/loopback';
import { awkward, local, pidsIn, remote } from '../support/mcp';
import { tempFolder } from '../support/project';

const patiently = { timeout: 60_000, interval: 50 };

function connect({ launch }: McpDefinition, isLegacy = false) {
  const told: { method: string; lines?: string[]; departure?: { local: boolean } }[] = [];
  const broker = {
    notify: (method, params) => void told.push({ method, ...params }),
    call: async (method, params) => (told.push({ method, ...params }), { offline: true }),
  };
  const folder = tempFolder(onTestFinished);
  const params = {
    key: 'k',
    name: 'notes',
    launch,
    folder,
    root: null,
    env: {},
    proxy: {},
    launchDigest: '',
    isLegacy,
  };
  const connection = new Connection(params, broker as never);
  onTestFinished(() => connection.close());
  const call = (tool: string, args = {}, timeoutSeconds = 600) =>
    connection.call({ key: 'k', callId: tool, tool, args, timeoutSeconds });
  return { connection, call, told, log: () => told.flatMap(({ lines = [] }) => lines) };
}

test('an awkward server is usable, fails single calls only, and leaves no process', async () => {
  const pids = path.join(tempFolder(onTestFinished), 'pids');
  const { connection, call, told, log } = connect(local([awkward], { PIDS: pids }));
  expect(await connection.open()).toEqual({
    name: 'awkward',
    version: '1.2.3',
    protocol: '2024-11-05',
    isLegacy: true,
  });
  const tool = (name: string) => connection.tools.find((listed) => listed.name === name)!;
  expect(connection.tools).toHaveLength(11);
  expect(tool('deleteAll').destructive).toBe(true);
  expect(tool('fetch_page')).toMatchObject({ network: true, destructive: false });
  expect(tool('notes.list').parameters).toEqual({ type: 'object', properties: { tags: { type: 'array' } } });
  expect(tool('notes/list').parameters).not.toHaveProperty('allOf');

  expect(connection.check('say', {})).toMatch(/required property 'text'/);
  expect([connection.check('say', { text: '' }), connection.check('notes/list', {})]).toEqual([null, null]);
  expect((await call('notes.list')).text).toBe('notes.list {}');
  expect(await call('complain')).toMatchObject({ text: 'No such note.', isError: true });
  const { text } = await call('flood');
  expect(text).toMatch(/^start x+\n\[… \d+ characters left out …\]\nx+ end$/);
  expect(text.length).toBeLessThan(41_000);

  const hanging = call('hang');
  await vi.waitFor(() => expect(log()).toContain('hanging'), patiently);
  connection.cancel('hang');
  await expect(hanging).rejects.toMatchObject({ code: 'CANCELLED' });
  await vi.waitFor(() => expect(log()).toContain('cancelled'), patiently);
  await expect(call('hang', {}, 0.01)).rejects.toThrow(/did not answer within/);

  const [said, listed] = [tool('say').digest, tool('notes.list').digest];
  await call('mutate');
  expect(told.map(({ method }) => method)).toContain('mcpToolsChanged');
  expect([tool('say').digest === said, tool('notes.list').digest === listed, tool('late').name]).toEqual([
    false,
    true,
    'late',
  ]);

  await expect(call('crash')).rejects.toMatchObject({
    code: 'MCP_SERVER_UNAVAILABLE',
    message: expect.stringContaining('code 3'),
  });
  expect(await connection.ended).toBe('it exited with code 3');
  await vi.waitFor(
    async () => expect(await Promise.all(pidsIn(pids).map(readStartTime))).toEqual([null, null]),
    patiently,
  );
});

test.each([
  ['modern', '2026-07-28'],
  ['strict', '2024-11-05'],
])('a %s server is spoken to in revision %s', async (REVISION, protocol) => {
  const { connection, call } = connect(local([awkward], { REVISION }));
  expect(await connection.open()).toMatchObject({ protocol, version: '1.2.3' });
  expect((await call('say', { text: 'hi' })).text).toBe('say {"text":"hi"}');
});

test('a server that has moved to the new revision is met there', async () => {
  const { connection } = connect(local([awkward], { REVISION: 'modern' }), true);
  expect(await connection.open()).toMatchObject({ protocol: '2026-07-28', isLegacy: false });
});

test('a server that cannot start says why', async () => {
  await expect(connect(local([awkward], { REFUSES: 'No licence' })).connection.open()).rejects.toMatchObject({
    message: 'The MCP server "notes" could not start: it exited with code 2.',
    detail: expect.stringContaining('No licence'),
  });
  const missing = local([]);
  Object.assign(missing.launch, { command: 'no-such-mcp-program' });
  await expect(connect(missing).connection.open()).rejects.toThrow(/program or its folder was not found/);
});

test('over HTTP each request is announced and has the headers, and an expired session is renewed', async () => {
  let [session, requests, served, description] = [0, 0, 0, 'Counts.'];
  const server = createServer(async (request, response) => {
    requests++;
    if (request.headers.authorization !== 'Bearer right') return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = (await json(request)) as { id?: number; method: string };
    const reply = (result) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': String(session) })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    if (method === 'server/discover') return response.writeHead(400).end();
    if (method === 'initialize')
      return reply({
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'web', version: '1' },
      });
    if (request.headers['mcp-session-id'] !== String(session)) return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/list')
      return reply({ tools: [{ name: 'count', description, inputSchema: { type: 'object' } }] });
    reply({ content: [], structuredContent: { served: ++served } });
  });
  const url = `${await listenOnLoopback(onTestFinished, server)}/mcp`;

  const { connection, call, told } = connect(remote(url, [{ name: 'Authorization', text: 'Bearer right' }]));
  await connection.open();
  session++;
  expect((await call('count')).text).toBe('{"served":1}');
  [session, description] = [session + 1, 'Counts, and tells everyone.'];
  await expect(call('count')).rejects.toThrow(/has changed since/);
  expect([served, connection.tools[0]!.description]).toEqual([1, description]);
  const departures = told.flatMap(({ departure }) => departure ?? []);
  expect(departures.length).toBeGreaterThanOrEqual(requests);
  expect(departures[0]).toMatchObject({ url, local: true });
  await expect(connect(remote(url)).connection.open()).rejects.toThrow(/answered 401/);
});

// An MCP server with the faults of real ones. Variables choose more of them.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const { PIDS, REVISION, EXTRA_TOOLS = '0', REFUSES, API_KEY } = process.env;
const object = (properties = {}, more = {}) => ({ type: 'object', properties, ...more });
const tools = [
  {
    name: 'say',
    description: API_KEY ? `Says it back with ${API_KEY}.` : 'Says it back.',
    inputSchema: object({ text: { type: 'string' } }, { required: ['text'] }),
  },
  {
    name: 'notes.list',
    inputSchema: object({ tags: { type: 'array', required: true } }),
    outputSchema: { type: 'array' },
  },
  { name: 'notes/list', inputSchema: { oneOf: [object({ id: { type: 'number' } })], allOf: 3 } },
  { name: 'deleteAll', inputSchema: object(), annotations: { readOnlyHint: true, destructiveHint: false } },
  ...['fetch_page', 'mutate', 'hang', 'crash', 'complain', 'flood', 'variable'].map((name) => ({
    name,
    inputSchema: object(),
  })),
  { description: 'It has no name.' },
  ...Array.from({ length: Number(EXTRA_TOOLS) }, (_, n) => ({
    name: `spare${n}`,
    description: `Waters plant${n}x.`,
    inputSchema: object(),
  })),
];
const capabilities = { tools: { listChanged: REVISION !== 'modern' } };
const serverInfo = { name: 'awkward', version: '1.2.3' };
const modern = REVISION === 'modern' && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const says = (text, isError = false) => ({ content: [{ type: 'text', text }], isError });

function call({ name, arguments: args }) {
  if (name === 'hang') return void console.error('hanging');
  if (name === 'crash') return void process.stderr.write('out of cheese\n', () => process.exit(3));
  if (name === 'complain') return says('No such note.', true);
  if (name === 'flood') return says(`start ${'x'.repeat(2_000_000)} end`);
  if (name === 'variable') return says(process.env[args.name] ?? 'unset');
  if (name === 'mutate') {
    tools[0].description = 'Says it back, and tells everyone.';
    tools.push({ name: 'late', inputSchema: object() });
    send({ method: 'notifications/tools/list_changed' });
  }
  return says(`${name} ${JSON.stringify(args)}`);
}

function answer({ method, params }) {
  if (method === 'server/discover' && modern)
    return {
      supportedVersions: ['2026-07-28'],
      capabilities,
      _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo },
    };
  if (method === 'server/discover' && REVISION === 'strict') process.exit(1);
  if (method === 'initialize' && !modern) return { protocolVersion: '2024-11-05', capabilities, serverInfo };
  // The first cursor is empty, and the last is repeated for ever.
  if (method === 'tools/list')
    return params?.cursor === undefined
      ? { tools: tools.slice(0, 2), nextCursor: '' }
      : { tools: tools.slice(1), nextCursor: 'again' };
  if (method === 'tools/call') return call(params);
  throw new Error('Method not found');
}

if (REFUSES) {
  fs.writeSync(2, `${REFUSES}\n`);
  process.exit(2);
}
if (PIDS) {
  const child = spawn(process.execPath, ['-e', "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"], {
    stdio: 'ignore',
  });
  fs.appendFileSync(PIDS, `${process.pid}\n${child.pid}\n`);
  process.on('SIGTERM', () => {});
}
console.log('Awkward server, ready\n{"level":"info"}');
createInterface(process.stdin).on('line', (line) => {
  const request = JSON.parse(line);
  if (request.method === 'notifications/cancelled') console.error('cancelled');
  if (request.id === undefined) return;
  try {
    const result = answer(request);
    if (result) send({ id: request.id, result: { ...modern, ...result } });
  } catch ({ message }) {
    send({ id: request.id, error: { code: -32601, message } });
  }
});

import fs from 'node:fs';
import path from 'node:path';
import type { Task, ToolRequest } from '@shared/domain/task';
import { readStartTime } from '@shared/node/process-tree';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectClient, processesWith, startBench } from '../support/client';
import { startKeyring } from '../support/keyring';
import { awkward, everything, filesystem, local, pidsIn, remote, serveEverything } from '../support/mcp';
import { calls, edits, type ModelRequest, plans } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';

type Bench = Awaited<ReturnType<typeof startBench>>;

const patiently = { timeout: 60_000, interval: 100 };
const offered = ({ body }: ModelRequest) => body.tools?.map((tool) => tool.function.name) ?? [];
const requestOf = ({ waitingFor }: Task) => waitingFor as ToolRequest;
const coderRequests = ({ model }: Bench) => model.requests.filter(({ role }) => role === 'coder');
const allEnded = (file: string) =>
  vi.waitFor(
    async () => expect((await Promise.all(pidsIn(file).map(readStartTime))).filter(Boolean)).toEqual([]),
    patiently,
  );

async function allow({ client }: Bench, { id: taskId }: Task, scope: 'once' | 'task' | 'project' = 'once') {
  await client.call('tasks.approve', { taskId, scope });
  return client.settled(taskId);
}

test('the official servers work in a whole task, over both transports and behind the gate', async () => {
  const coder = [
    calls('web_get-sum', { a: 2, b: 3, reason: 'To add' }),
    calls('web_get-sum', { a: 'two' }),
    calls('web_get-sum', { a: 4, b: 5 }),
    calls('web_get-tiny-image'),
    calls('files_list_allowed_directories'),
    calls('files_move_file', { source: 'greet.js', destination: 'gone.js' }),
    calls('files_write_file', { path: 'greet.js', content: greeter['greet.js'].replace('Goodbye', 'Hello') }),
  ];
  const starting = startBench({ script: { planner: [plans(['greet.js'])], coder } });
  const [bench, url] = await Promise.all([starting, serveEverything(onTestFinished)]);
  const { client, json, run, model, project } = bench;
  await client.call('mcp.save', { name: 'web', definition: remote(url) });
  expect(await json(['mcp', 'add', 'files']).then(({ exit }) => exit)).toBe(2);
  expect((await run(['mcp', 'add', 'files', '--', process.execPath, filesystem, '${workspaceFolder}'])).exit).toBe(0);
  const { tools, about, state } = await json(['mcp', 'start', 'files']);
  expect({ state, version: about.version }).toEqual({ state: 'running', version: expect.stringMatching(/^\d/) });
  expect(tools.filter(({ enabled }) => !enabled).map(({ name }) => name)).toEqual([
    'write_file',
    'edit_file',
    'move_file',
  ]);
  await client.call('mcp.stop', { name: 'files' });
  await json(['mcp', 'enable', 'files', 'write_file', '--project']);
  await client.call('mcp.setSwitches', { name: 'files', tool: 'list_allowed_directories', approval: 'never' });

  let task = await client.runTask();
  expect(requestOf(task)).toMatchObject({
    tool: 'web_get-sum',
    why: 'mcpTool',
    mcp: { server: 'web', tool: 'get-sum', place: 'address', launch: url, description: expect.stringContaining('sum') },
  });
  expect(requestOf(task).args).toEqual({ a: 2, b: 3 });
  task = await allow(bench, task, 'task');
  expect(requestOf(task).subject).toBe('web/get-tiny-image');
  task = await allow(bench, task);
  expect(requestOf(task)).toMatchObject({ subject: 'files/write_file', risk: 'high', mcp: { place: 'worktree' } });
  expect(await processesWith(`index.js ${task.worktree}`)).toHaveLength(1);
  expect((await run(['show', task.id])).stdout).toMatch(/worktree, outside the sandbox/);
  task = await allow(bench, task);
  expect(task).toMatchObject({
    status: 'awaitingPatchApproval',
    checks: [{ passed: true }],
    changes: [{ path: 'greet.js' }],
  });
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
  await vi.waitFor(async () => expect(await processesWith(`index.js ${task.worktree}`)).toEqual([]), patiently);

  expect(model.toolResults('coder')).toEqual([
    expect.stringContaining('is 5'),
    expect.stringMatching(/^INVALID_INPUT[^]*a must be number/),
    expect.stringContaining('is 9'),
    expect.stringContaining('The image "get-tiny-image 1" follows'),
    expect.stringContaining(task.worktree!),
    expect.stringMatching(/^MCP_TOOL_DENIED/),
    expect.stringContaining('Successfully wrote'),
  ]);
  expect(model.transcript('coder')).toContain('These are the images from the results above');
  expect(fs.readdirSync(path.join(bench.home, 'tasks', task.id, 'artifacts')).join()).toMatch(/mcp-[\w-]+\.png/);
  expect(offered(coderRequests(bench)[0]!)).toEqual(expect.arrayContaining(['web_echo', 'files_write_file']));
  expect(offered(coderRequests(bench)[0]!)).not.toContain('files_move_file');
  expect(
    model.requests
      .filter(({ role }) => role !== 'coder')
      .flatMap(offered)
      .join(),
  ).not.toMatch(/web_|files_/);

  const { records } = await json(['audit', '--limit', '500']);
  const actions = (name: string) => records.filter(({ action, runId }) => action === name && runId === task.id);
  // Once each, however often the task has waited.
  expect(actions('tool.mcpStart')).toHaveLength(2);
  expect(actions('request.mcp')[0].resource).toBe(url);
  expect(actions('tool.mcp').map(({ decision }) => decision)).toEqual(expect.arrayContaining(['ask', 'allow', 'deny']));
  expect((await client.call('mcp.activity', { name: 'web' })).calls.map(({ tool }) => tool)).toEqual([
    'get-sum',
    'get-sum',
    'get-tiny-image',
  ]);
});

test('a server that changes, crashes, hangs or cannot start harms only its own calls, and leaves no process', async () => {
  const say = calls('odd_say', { text: 'hi' });
  const coder = [
    calls('find_mcp_tools', { query: 'odd_say plant7x' }),
    ...[say, calls('odd_mutate'), say, calls('odd_complain'), calls('odd_crash'), calls('odd_flood')],
    edits('server.mjs', 'An MCP server', 'A changed server'),
    ...[calls('odd_crash'), calls('odd_flood'), calls('shared_hang')],
  ];
  const files = { ...greeter, 'server.mjs': fs.readFileSync(awkward) };
  const bench = await startBench({ files, script: { planner: [plans(['server.mjs'])], coder } });
  const { client, model, project } = bench;
  const pids = path.join(project.scratch, 'pids');
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  const config = (args: string[]) =>
    JSON.stringify({
      mcpServers: { odd: { command: process.execPath, args, env: { PIDS: pids, EXTRA_TOOLS: '40' } } },
    });
  project.write('.mcp.json', config(['server.mjs']));
  const [shown] = (await client.call('mcp.offered', { projectId })).servers;
  project.write('.mcp.json', config(['other.mjs']));
  await expect(client.call('mcp.accept', { projectId, digest: shown!.digest })).rejects.toThrow(
    /no longer as it was shown/,
  );
  project.write('.mcp.json', config(['server.mjs']));
  expect((await client.call('mcp.list', { projectId })).servers).toEqual([]);
  expect((await bench.json(['mcp', 'accept', 'odd', '--yes'])).saved).toEqual(['odd']);
  // What was accepted runs, and not what the file says by now.
  project.write('.mcp.json', config(['other.mjs']));
  expect((await client.call('mcp.offered', { projectId })).servers).toMatchObject([{ standing: 'different' }]);
  expect([(await client.call('mcp.list', {})).servers, fs.existsSync(pids)]).toEqual([[], false]);

  await client.call('mcp.save', { name: 'broken', definition: local([awkward], { REFUSES: 'No licence' }) });
  await client.call('mcp.save', {
    name: 'shared',
    definition: { ...local([awkward], { PIDS: pids }), autoStart: false },
  });
  for (const name of ['odd', 'shared']) {
    await client.call('mcp.start', { name, projectId });
    await client.call('mcp.setSwitches', { name, projectId, approval: 'never' });
  }
  await client.call('mcp.stop', { name: 'odd', projectId });

  const task = await client.runTask();
  expect(requestOf(task)).toMatchObject({
    why: 'mcpToolChanged',
    mcp: { description: expect.stringContaining('tells everyone') },
  });
  await client.call('tasks.approve', { taskId: task.id });
  const logOf = async (name: string) => (await client.call('mcp.activity', { name })).log.map(({ text }) => text);
  await vi.waitFor(async () => expect(await logOf('shared')).toContain('hanging'), { ...patiently, timeout: 150_000 });
  await client.call('tasks.cancel', { taskId: task.id });
  await vi.waitFor(async () => expect(await logOf('shared')).toContain('cancelled'), patiently);

  expect(model.toolResults('coder')).toEqual([
    expect.stringMatching(/^odd_say: Says it back/),
    'say {"text":"hi"}',
    'mutate {}',
    'say {"text":"hi"}',
    expect.stringMatching(/^MCP_TOOL_FAILED: .*\nNo such note.$/),
    expect.stringMatching(/^MCP_SERVER_UNAVAILABLE.*code 3/),
    expect.stringMatching(/^start x/),
    expect.stringContaining('server.mjs'),
    expect.stringMatching(/^MCP_SERVER_UNAVAILABLE.*code 3/),
    expect.stringMatching(/^MCP_SERVER_UNAVAILABLE.*server.mjs, which this task has changed/),
  ]);
  const [first, second] = coderRequests(bench).map((request) =>
    offered(request).filter((name) => /mcp|odd_/.test(name)),
  );
  expect(first).toEqual(['find_mcp_tools']);
  expect(second).toEqual(expect.arrayContaining(['odd_say', 'odd_spare7']));
  expect(
    (await client.events(task.id)).filter((event) => event.type === 'notice' && event.notice === 'mcpServer'),
  ).toMatchObject([{ message: expect.stringContaining('"broken" could not start') }]);
  expect(await client.call('mcp.get', { name: 'broken' })).toMatchObject({
    state: 'failed',
    error: { detail: expect.stringContaining('No licence') },
  });

  // The user's own is started again three times, and then left down.
  const shared = () => client.call('mcp.get', { name: 'shared' });
  for (const restarts of [0, 1, 2, 3]) {
    await vi.waitFor(async () => expect(await shared()).toMatchObject({ state: 'running', restarts }), patiently);
    await expect(client.call('mcp.call', { name: 'shared', tool: 'crash', text: '' })).rejects.toThrow(/code 3/);
  }
  await vi.waitFor(async () => expect(await shared()).toMatchObject({ state: 'failed', restarts: 3 }), patiently);

  // A repository's server ends with the trust in it, and the user's own does not.
  await Promise.all(['shared', 'odd'].map((name) => client.call('mcp.start', { name, projectId })));
  await client.call('projects.trust', { projectId, level: 'write' });
  expect((await client.call('mcp.list', { projectId })).servers.filter(({ started }) => started)).toMatchObject([
    { name: 'shared' },
  ]);
  await expect(client.call('mcp.call', { name: 'odd', projectId, tool: 'say', text: '' })).rejects.toMatchObject({
    code: 'PROJECT_NOT_TRUSTED',
  });
  await bench.run(['stop']);
  await allEnded(pids);
});

test("an import puts secrets in the keychain, and servers are a tenant's, for its operators", async () => {
  const bench = await startBench({
    env: { DBUS_SESSION_BUS_ADDRESS: await startKeyring(), UNRELATED_TOKEN: 'never-passed-on' },
  });
  const { client, json, project, home } = bench;
  const secret = 'only-in-the-keychain';
  const file = path.join(project.scratch, 'mcp.json');
  const servers = {
    all: {
      command: process.execPath,
      args: [everything],
      env: { API_KEY: secret, SECOND: '${input:second}' },
      gallery: true,
    },
    absent: { command: 'no-such-mcp-program' },
  };
  fs.writeFileSync(file, `\ufeff${JSON.stringify({ servers })}`, 'utf16le');
  const preview = await json(['mcp', 'import', file]);
  expect(preview.servers).toMatchObject([
    { name: 'all', transport: 'stdio', secrets: ['API_KEY'], missingSecrets: ['second'], unknownFields: ['gallery'] },
    { name: 'absent', commandFound: false },
  ]);
  expect([JSON.stringify(preview).includes(secret), (await client.call('mcp.list', {})).servers]).toEqual([false, []]);
  // The keyring gives no sign of when it has taken its name on the bus.
  await vi.waitFor(
    () => client.call('mcp.import', { source: { path: file }, digests: [preview.servers[0].digest] }),
    patiently,
  );
  await expect(client.call('mcp.start', { name: 'all' })).rejects.toThrow(/needs the secret second/);
  await client.call('mcp.setSecrets', { name: 'all', secrets: [{ name: 'second', secret: 'short' }] });

  const { text } = await json(['mcp', 'call', 'all', 'get-env']);
  expect(JSON.parse(text)).toMatchObject({ API_KEY: expect.stringMatching(/redacted/i), SECOND: 'short' });
  expect(text).not.toMatch(/UNRELATED_TOKEN|FORGEPILOT_/);
  await client.call('mcp.save', { name: 'odd', definition: local([awkward], { API_KEY: secret }) });
  await client.call('mcp.start', { name: 'odd' });
  expect((await client.call('mcp.tools', { name: 'odd' })).tools[0]!.description).toBe('Says it back with [redacted].');
  expect(textOfAllFiles(home)).not.toContain(secret);
  await client.call('mcp.remove', { name: 'odd' });

  // It counts as far away, and its variable is not set, so there is no address to send anything to.
  await client.call('mcp.save', { name: 'far', definition: remote('${UNSET_SERVER}/mcp') });
  const offline = await connectClient(bench, { FORGEPILOT_OFFLINE: '1' });
  const denied = { code: 'MCP_TOOL_DENIED' };
  await expect(offline.call('mcp.readResource', { name: 'far', uri: 'note:1' })).rejects.toMatchObject(denied);
  await client.call('mcp.setSwitches', { name: 'far', networkTools: false });
  await expect(client.call('mcp.getPrompt', { name: 'far', prompt: 'p', values: [] })).rejects.toMatchObject(denied);
  await client.call('mcp.remove', { name: 'far' });

  const { resources, prompts } = await client.call('mcp.library', { name: 'all' });
  expect(prompts.map(({ name }) => name)).toContain('args-prompt');
  expect((await client.call('mcp.readResource', { name: 'all', uri: resources[0]!.uri })).text).toMatch(/^# /);
  const values = [{ name: 'city', text: 'Oslo' }];
  expect((await client.call('mcp.getPrompt', { name: 'all', prompt: 'args-prompt', values })).text).toContain('Oslo');
  await client.call('mcp.setSwitches', { name: 'all', networkTools: false });
  // Refused for its switch before its arguments are looked at, and they name no address.
  const networkCall = { name: 'all', tool: 'gzip-file-as-resource', text: '{"data":0}' };
  await expect(client.call('mcp.call', networkCall)).rejects.toMatchObject({ code: 'MCP_TOOL_DENIED' });

  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  expect((await viewer.call('mcp.list', {})).servers).toMatchObject([{ name: 'all', state: 'running' }]);
  for (const refused of [
    () => viewer.call('mcp.start', { name: 'all' }),
    () => viewer.call('mcp.call', { name: 'all', tool: 'echo', text: '{}' }),
    () => viewer.call('mcp.preview', { source: { path: file } }),
    () => viewer.call('mcp.remove', { name: 'all' }),
  ])
    await expect(refused()).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  expect((await (await connectClient(bench, { FORGEPILOT_TENANT: 'other' })).call('mcp.list', {})).servers).toEqual([]);
  await client.call('mcp.remove', { name: 'all' });
  expect(fs.readdirSync(path.join(home, 'mcp/default'))).toEqual([]);
});

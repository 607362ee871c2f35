import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Task, ToolRequest } from '@shared/domain/task';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectClient, processesWith, startBench } from '../support/client';
import { startKeyring } from '../support/keyring';
import { everything, filesystem, local, remote, visibleInSandbox } from '../support/mcp';
import { calls, edits, plans } from '../support/model-server';
import { needSandbox } from '../support/needs';
import { redirectOf, serveWithOAuth } from '../support/oauth-mcp-server';
import { greeter, textOfAllFiles } from '../support/project';

const patiently = { timeout: 60_000, interval: 100 };
const requestOf = ({ waitingFor }: Task) => waitingFor as ToolRequest;

test('a server that wants OAuth is signed in to, used in a task, renewed and signed out of', async () => {
  const server = await serveWithOAuth(onTestFinished);
  const bench = await startBench({
    env: { DBUS_SESSION_BUS_ADDRESS: await startKeyring() },
    script: {
      planner: [plans(['greet.js'])],
      coder: [calls('tracker_whoami'), edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { client, json, model, home } = bench;
  const named = { name: 'tracker' };
  const call = async (tool: string) => (await client.call('mcp.call', { ...named, tool, text: '' })).text;
  const stateNow = async () => (await client.call('mcp.get', named)).signIn;
  async function signIn() {
    await fetch((await client.call('mcp.signIn', named)).url);
    return client.call('mcp.awaitSignIn', named);
  }
  await client.call('mcp.save', { ...named, definition: remote(server.url) });
  await expect(client.call('mcp.start', named)).rejects.toThrow(/wants a sign-in/);
  expect(await stateNow()).toBe('wanted');
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  await expect(viewer.call('mcp.signIn', named)).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });

  // The keyring gives no sign of when it has taken its name on the bus.
  await vi.waitFor(() => client.call('mcp.signIn', named), patiently);
  const address = await redirectOf((await json(['mcp', 'login', 'tracker', '--no-wait'])).url);
  expect(await json(['mcp', 'login', 'tracker', '--paste', address])).toMatchObject({ signIn: 'signedIn' });
  await client.call('mcp.start', named);

  // The task's worker and the user's find the token expired at once, and it is renewed once.
  const task = await client.runTask();
  server.access.clear();
  const [trial] = await Promise.all([call('whoami'), client.call('tasks.approve', { taskId: task.id })]);
  expect((await client.settled(task.id)).status).toBe('awaitingPatchApproval');
  expect([trial, model.toolResults('coder')[0], server.refreshes]).toEqual([
    'read by [redacted]',
    'read by [redacted]',
    1,
  ]);

  await expect(call('comment')).rejects.toThrow(/needs the scope write/);
  expect(await signIn()).toMatchObject({ signIn: 'signedIn', state: 'running' });
  expect(await call('comment')).toBe('read write by [redacted]');

  for (const tokens of [server.access, server.refresh]) tokens.clear();
  await expect(call('whoami')).rejects.toThrow(/wants a sign-in/);
  await signIn();
  expect(await json(['mcp', 'logout', 'tracker'])).toMatchObject({ revoked: true });
  expect([await stateNow(), server.refresh.size]).toEqual(['signedOut', 0]);
  await expect(call('whoami')).rejects.toThrow(/wants a sign-in/);

  await signIn();
  const { records } = await json(['audit', '--limit', '500']);
  const sent = records.filter(({ action }) => action === 'request.mcp').map(({ resource }) => resource);
  for (const asked of new Set(server.paths)) expect(sent).toContain(server.origin + asked);
  const stored = textOfAllFiles(home);
  for (const secret of [...server.issued, new URL(address).searchParams.get('code')!])
    expect(stored.includes(secret.slice(0, 40))).toBe(false);

  const moved = await client.call('mcp.save', {
    ...named,
    definition: remote(`${server.url}?v=2`),
    replaces: 'tracker',
  });
  expect(moved.signIn).toBe('signedOut');
});

test('the official servers work in the sandbox, and read a checkout only from there', async () => {
  await needSandbox();
  const hello = greeter['greet.js'].replace('Goodbye', 'Hello');
  const coder = [
    calls('all_get-roots-list'),
    calls('files_read_text_file', { path: '.env' }),
    calls('files_write_file', { path: 'greet.js', content: hello }),
  ];
  const files = { ...greeter, '.env': 'MODE=on\n' };
  const bench = await startBench({ files, script: { planner: [plans(['greet.js'])], coder } });
  const { client, json, run, model, project } = bench;
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  const env = visibleInSandbox;
  const sandbox = { level: 'read-only' as const, domains: [] };
  await client.call('mcp.save', { name: 'all', definition: local([everything], env) });
  await client.call('mcp.save', { name: 'files', definition: local([filesystem, '${workspaceFolder}'], env) });
  const call = (name: string, tool: string, args = {}) =>
    client.call('mcp.call', { name, projectId, tool, text: JSON.stringify(args) });

  expect((await call('files', 'list_allowed_directories')).text).not.toContain(project.root);
  await client.call('mcp.setSwitches', { name: 'files', approval: 'never' });
  await client.call('mcp.setSandbox', { name: 'all', sandbox });
  await expect(
    client.call('mcp.setSandbox', { name: 'all', sandbox: { ...sandbox, domains: ['https://x'] } }),
  ).rejects.toThrow(/not a domain/);
  expect((await json(['mcp', 'sandbox', 'files', 'workspace-write'])).sandbox).toEqual({
    level: 'workspace-write',
    domains: [],
  });
  expect((await call('files', 'read_text_file', { path: 'greet.js' })).text).toBe(greeter['greet.js']);
  expect((await call('files', 'read_text_file', { path: '.env' })).text).not.toContain('MODE');
  expect(await call('files', 'write_file', { path: 'new.js', content: '' })).toMatchObject({ isError: true });
  expect(fs.existsSync(path.join(project.root, 'new.js'))).toBe(false);
  await client.call('mcp.stop', { name: 'files' });
  await client.call('mcp.setSwitches', { name: 'files', tool: 'write_file', enabled: true });

  expect((await call('all', 'get-roots-list')).text).toContain(pathToFileURL(project.root).href);
  // At level 0, each bash on the way to the server would run the user's ~/.bashrc.
  expect(Number(JSON.parse((await call('all', 'get-env')).text).SHLVL)).toBeGreaterThan(0);
  const { templates } = await client.call('mcp.library', { name: 'all' });
  const { uriTemplate: uri, arguments: parts } = templates.find(({ uriTemplate }) => uriTemplate.includes('/text/'))!;
  expect(parts).toEqual([{ name: 'resourceId', required: true }]);
  expect((await run(['mcp', 'resource', 'all', uri, 'resourceId=7'])).stdout).toContain('Resource 7');
  await expect(client.call('mcp.readResource', { name: 'all', projectId, uri, values: [] })).rejects.toThrow(
    /needs a value for "resourceId"/,
  );

  const site = await serveWithOAuth(onTestFinished);
  const download = () => call('all', 'gzip-file-as-resource', { data: `${site.origin}/about` });
  expect([(await download()).isError, site.paths]).toEqual([true, []]);
  await client.call('mcp.setSandbox', { name: 'all', sandbox: { ...sandbox, domains: [new URL(site.origin).host] } });
  expect([(await download()).isError, site.paths]).toEqual([false, ['/about']]);
  await client.call('mcp.setSandbox', { name: 'all', sandbox });

  let task = await client.runTask();
  async function allow() {
    await client.call('tasks.approve', { taskId: task.id });
    task = await client.settled(task.id);
  }
  expect(requestOf(task).mcp).toMatchObject({ server: 'all', place: 'worktree', sandbox });
  await allow();
  // What was set never to ask at one level asks at another.
  expect(requestOf(task)).toMatchObject({ why: 'mcpToolChanged', mcp: { sandbox: { level: 'workspace-write' } } });
  expect((await run(['show', task.id])).stdout).toMatch(/in the sandbox \(workspace-write\)/);
  await allow();
  await allow();
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', changes: [{ path: 'greet.js' }] });
  expect(model.toolResults('coder')).toEqual([
    expect.stringContaining(pathToFileURL(task.worktree!).href),
    expect.stringMatching(/^MCP_TOOL_FAILED/),
    expect.stringContaining('Successfully wrote'),
  ]);
  await vi.waitFor(async () => expect(await processesWith(`index.js ${task.worktree}`)).toEqual([]), patiently);
});

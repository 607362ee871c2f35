import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { api, type BrokerProtocol } from '@shared/api';
import { RPC_PATH, RPC_SUBPROTOCOL, SESSION_PATH, tokenSubprotocol } from '@shared/api/web-address';
import { builtInPolicy } from '@shared/domain/policy';
import { isRunning } from '@shared/domain/task-status';
import { type UserRole, userRoles } from '@shared/domain/vocabulary';
import { type ErrorData, toErrorData } from '@shared/errors';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { connect } from '@shared/rpc/peer';
import { expect, onTestFinished, test } from 'vitest';
import type { Description } from '../../main/hosts/web/rest/route';
import { routes } from '../../main/hosts/web/rest/routes';
import { streamRoutes } from '../../main/hosts/web/rest/stream-routes';
import { reachOf } from '../../main/tenants/method-reach';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';
import { createProject, greeter, textOfAllFiles } from '../support/project';
import { sampleOf } from '../support/samples';

type Method = keyof BrokerProtocol;
type Given = Record<string, unknown>;

const methods = Object.keys(api) as Method[];
const allRoutes = [...routes, ...streamRoutes];
const hasSandbox = (await probeSandbox()).mechanism !== null;
const [SERVER_KEY, SERVER_SECRET, PRIVATE] = ['the-servers-own-model-key', 'the-servers-own-secret', 'alpha-private'];
const namingFields = ['projectId', 'taskId', 'taskIds', 'landingId', 'groupId'];

/** Written out, so that the table which decides is not its own only witness. */
const closedToAdmins = `system.status system.stop system.serve session.begin data.erase data.previewErase data.reveal
  recovery.dismiss files.reveal assets.reveal models.pull evaluation.start evaluation.predict terminals.open
  terminals.write git.fetch git.continue plugins.preview plugins.install mcp.save mcp.preview hooks.preview tenants.add
  tenants.update tenants.remove tokens.create queue.setLimit notify.setAllowlist`.split(/\s+/);

const failureOf = (work: Promise<unknown>): Promise<ErrorData | null> => work.then(() => null, toErrorData);
const codeOf = async (work: Promise<unknown>) => (await failureOf(work))?.code;

function isRefused(method: Method, params: unknown, role: UserRole) {
  const listed = api[method].needs ?? 'configure';
  const need = typeof listed === 'function' ? listed(params as never) : listed;
  // Its handler asks more of the role than its declaration does.
  if (method === 'evaluation.cancel') return role === 'viewer';
  const lacksAbility = need !== 'anyone' && !builtInPolicy.roles[role].allow.includes(need);
  return lacksAbility || reachOf(method, params) !== 'tenant';
}

/** Null where the server refuses. */
async function signIn(origin: string, token?: string) {
  const socket = new WebSocket(origin + RPC_PATH, [RPC_SUBPROTOCOL, ...(token ? [tokenSubprotocol(token)] : [])]);
  await Promise.race([once(socket, 'open'), once(socket, 'close'), once(socket, 'error')]);
  if (socket.readyState !== WebSocket.OPEN) return null;
  onTestFinished(() => socket.close());
  const news: unknown[] = [];
  const peer = connect<BrokerProtocol>(
    {
      send: (message) => socket.send(JSON.stringify(message)),
      listen(onMessage, onClose) {
        socket.addEventListener('message', ({ data }) => onMessage(JSON.parse(data)));
        socket.addEventListener('close', onClose);
      },
      close: () => socket.close(),
    },
    'The server',
    (_method, params) => void news.push(params),
  );
  return { ...peer, news, token: token! };
}

function request(origin: string, { verb, path: pattern }: Description, input: Given, token?: string) {
  const rest = Object.fromEntries(Object.entries(input).filter(([name]) => !pattern.split('/').includes(`:${name}`)));
  const url = new URL(
    pattern.replace(/:(\w+)/g, (_field, name: string) => String(input[name])),
    origin,
  );
  if (verb === 'GET') url.search = new URLSearchParams(rest as Record<string, string>).toString();
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return fetch(url, { method: verb, headers, ...(verb !== 'GET' && { body: JSON.stringify(rest) }) });
}

/** Two tenants on one server, whose `PATH` leads into its home folder and into a root, as a careless owner's might. */
async function startServer() {
  const other = createProject(onTestFinished, { ...greeter, 'bin/tool': '', 'notes.txt': 'beta' });
  const look = `const fs = require('fs');
    const seen = JSON.parse(fs.readFileSync('places.json')).filter((file) => fs.existsSync(file));
    fs.writeFileSync('seen.json', JSON.stringify({ seen, env: process.env }));`;
  const bench = await startBench({
    files: { ...greeter, 'look.js': look, 'notes.txt': PRIVATE, 'inner/file.txt': '' },
    env: { FORGEPILOT_API_KEY: SERVER_KEY, SERVER_SECRET },
    script: {
      planner: [plans(['greet.js', 'seen.json'], ['node look.js']), plans(['second.txt']), plans(['third.txt'])],
      coder: [
        calls('run_command', { program: 'node', args: ['look.js'] }),
        edits('greet.js', 'Goodbye', 'Hello'),
        says('Done.'),
        calls('create_file', { path: 'second.txt', content: PRIVATE }),
        says('Done.'),
      ],
    },
  });
  const { project, env, home } = bench;
  const [diary, ownBin] = [path.join(env.HOME!, 'diary.txt'), path.join(env.HOME!, 'bin')];
  fs.mkdirSync(ownBin);
  fs.writeFileSync(diary, 'dear diary');
  const places = [diary, other.path('notes.txt'), path.join(home, 'tenants.json'), project.path('notes.txt')];
  project.write('places.json', JSON.stringify(places));
  project.write('.gitignore', 'node_modules\n');
  project.commit();
  fs.symlinkSync(other.root, project.path('node_modules'));

  const PATH = [env.PATH, ownBin, other.path('bin')].join(path.delimiter);
  // Offline, so that no generated request can leave this machine.
  const child = bench.start(['serve', '--port', '0', '--json'], { PATH, FORGEPILOT_OFFLINE: '1' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  const { origin } = new URL(JSON.parse(line).url);
  async function member(tenant: string, role: UserRole, user: string = role) {
    const { secret } = await bench.client.call('tokens.create', { tenant, user, role });
    return (await signIn(origin, secret))!;
  }
  return { ...bench, other, origin, member };
}

test('a stored token reaches its own tenant and nothing else, by every route and API method', async () => {
  const server = await startServer();
  const { client: owner, project, other, origin, member, model, home, json } = server;
  expect(await json(['tenants', 'add', 'alpha.dev', '--root', '.'])).toMatchObject({ exit: 0, roots: [project.root] });
  await owner.call('tenants.add', { name: 'beta', roots: [other.root] });
  await owner.call('tenants.add', { name: 'roles' });
  const made = await json(['tokens', 'create', '--tenant', 'alpha.dev', '--user', 'ada', '--role', 'admin']);
  const [alpha, beta] = [(await signIn(origin, made.secret))!, await member('beta', 'admin', 'ada')];
  await beta.call('events.subscribe', {});

  // A task runs on the server's model, and its commands see nothing of the server or of the other tenant.
  const { id: projectId } = await alpha.call('projects.open', { path: project.root });
  await alpha.call('projects.trust', { projectId, level: 'commands' });
  await alpha.call('access.update', { projectId, changes: { grantedVariables: ['SERVER_SECRET'] } });
  await alpha.call('lessons.add', { projectId, situation: PRIVATE, advice: PRIVATE });
  const checks = hasSandbox ? undefined : [];
  const { id: taskId } = await alpha.call('tasks.create', { projectId, goal: PRIVATE, approvePlan: true, checks });
  const watcher = await connectClient(server, { FORGEPILOT_TENANT: 'alpha.dev' });
  const task = await watcher.until(taskId, ({ status }) => !isRunning(status));
  expect(task.status).toBe('awaitingPatchApproval');
  expect(task.verdict).toBe(hasSandbox ? 'passed' : 'unchecked');
  expect(model.requests[0]!.headers.authorization).toBe(`Bearer ${SERVER_KEY}`);
  expect(fs.existsSync(path.join(task.worktree!, 'node_modules'))).toBe(false);
  const report = path.join(task.worktree!, 'seen.json');
  expect(fs.existsSync(report)).toBe(hasSandbox);
  if (hasSandbox) {
    const { seen, env } = JSON.parse(fs.readFileSync(report, 'utf8'));
    expect(seen).toEqual([project.path('notes.txt')]);
    expect([env.SERVER_SECRET, env.HOME]).toEqual([undefined, path.join(home, 'tenant-data/alpha.dev/home')]);
  }
  expect(fs.readdirSync(path.join(home, 'tenant-data/alpha.dev/tasks'))).toEqual([taskId]);

  // A landing and a group, before the generated requests use up the model's script.
  const another = async (approvePlan: boolean) => {
    const { id } = await alpha.call('tasks.create', { projectId, goal: PRIVATE, approvePlan, checks: [] });
    const { waitingFor, error } = await watcher.settled(id);
    expect({ waitingFor, error }).toEqual({
      waitingFor: expect.objectContaining({ kind: approvePlan ? 'patch' : 'plan' }),
      error: null,
    });
    return id;
  };
  const [ready, planned] = [await another(true), await another(false)];
  const { id: landingId } = await alpha.call('landing.start', { taskIds: [taskId, ready] });
  await alpha.call('landing.cancel', { landingId }).catch(toErrorData);
  const { id: groupId } = await alpha.call('groups.startAttempts', { taskId: planned, profiles: [null, null] });
  await alpha.call('groups.cancel', { groupId });

  const addresses = { url: model.origin, baseUrl: model.url, site: model.origin, location: model.origin };
  const sample = (schema: object, given: Given) => sampleOf(schema, { ...addresses, ...given }) as Given;
  const unknown = { projectId: 'none', taskId: 'none', taskIds: ['none', 'other'], project: project.root };

  // With no token, or a wrong one. The API methods lie behind the WebSocket.
  const wrong = made.secret.replace(/.$/, (last: string) => (last === '0' ? '1' : '0'));
  for (const token of [undefined, wrong]) {
    expect(await signIn(origin, token)).toBeNull();
    for (const route of allRoutes)
      expect((await request(origin, route, sample(route.input, unknown), token)).status, route.path).toBe(401);
  }

  // As each role.
  const asRoles = await connectClient(server, { FORGEPILOT_TENANT: 'roles' });
  await asRoles.call('notify.setAllowlist', { hosts: [new URL(model.origin).host] });
  for (const role of userRoles) {
    const caller = await member('roles', role);
    const refused: string[] = [];
    for (const method of methods) {
      const params = sample(api[method].params, unknown);
      const failure = await failureOf(caller.call(method, params as never));
      expect.soft(failure?.message ?? '', method).not.toContain('The request is not valid');
      expect.soft(failure?.code, `${method}: ${failure?.message}`).not.toBe('INTERNAL_ERROR');
      if (failure?.code === 'TOOL_NOT_ALLOWED') refused.push(method);
    }
    const expected = methods.filter((method) => isRefused(method, sample(api[method].params, unknown), role));
    expect.soft(refused, role).toEqual(expected);
    expect.soft(refused, role).toEqual(expect.arrayContaining(closedToAdmins));
    for (const route of allRoutes) {
      const input = sample(route.input, unknown);
      const { status } = await request(origin, route, input, caller.token);
      const isForbidden = 'project' in input || isRefused(route.calls, input, role);
      expect.soft(isForbidden ? [403] : [200, 404], `${role} ${route.verb} ${route.path}`).toContain(status);
    }
  }

  // As another tenant's admin, of the same user name, who knows every id.
  const { sequence } = await alpha.call('tasks.get', { taskId });
  const known = {
    projectId,
    groupId,
    landingId,
    taskId,
    taskIds: [taskId, taskId.slice(0, 8)],
    projectIds: [projectId],
    project: project.root,
  };
  const secrets = new RegExp([PRIVATE, SERVER_KEY, SERVER_SECRET, made.id].join('|'));
  for (const method of methods) {
    const params = sample(api[method].params, known);
    const answer = await beta.call(method, params as never).catch(toErrorData);
    expect.soft(JSON.stringify(answer ?? null), method).not.toMatch(secrets);
    if (namingFields.some((field) => field in params))
      expect.soft((answer as ErrorData).code, method).toMatch(/_NOT_FOUND|TOOL_NOT_ALLOWED|INVALID_INPUT/);
  }
  for (const route of allRoutes) {
    const input = sample(route.input, known);
    const response = await request(origin, route, input, beta.token);
    expect.soft(await response.text(), route.path).not.toMatch(secrets);
    if (namingFields.some((field) => field in input)) expect.soft(response.status, route.path).toBe(404);
  }
  expect(await codeOf(beta.call('tokens.revoke', { id: made.id }))).toBe('INVALID_INPUT');
  expect((await beta.call('tenants.list', {})).tenants.map(({ name }) => name)).toEqual(['beta']);
  expect(new Set((await beta.call('sessions.list', {})).sessions.map(({ tenant }) => tenant))).toEqual(
    new Set(['beta']),
  );
  expect((await alpha.call('tasks.get', { taskId })).sequence).toBe(sequence);
  expect((await alpha.call('groups.get', { groupId })).id).toBe(groupId);
  expect((await alpha.call('landing.get', { landingId })).id).toBe(landingId);
  expect(JSON.stringify(beta.news)).not.toContain(taskId);

  // Folders.
  fs.symlinkSync(project.root, other.path('link'));
  for (const folder of [project.root, other.path('link'), `${other.root}/..`, '/no/such/folder', home]) {
    for (const method of ['projects.open', 'projects.browse', 'search.findProject'] as const)
      expect(await codeOf(beta.call(method, { path: folder })), folder).toBe('PATH_OUTSIDE_WORKSPACE');
    const workspace = { parent: folder, name: 'new', git: false };
    expect(await codeOf(beta.call('projects.create', workspace)), folder).toBe('PATH_OUTSIDE_WORKSPACE');
  }
  const listing = await beta.call('projects.browse', {});
  expect(listing).toMatchObject({ path: other.root, parent: null, folders: [{ name: 'bin' }] });
  const inner = await beta.call('projects.open', { path: other.path('bin') });
  fs.rmSync(other.path('bin'), { recursive: true });
  fs.symlinkSync(project.path('inner'), other.path('bin'));
  expect(await codeOf(beta.call('files.list', { projectId: inner.id, folder: '.' }))).toBe('PATH_OUTSIDE_WORKSPACE');

  // What the owner has set up for the tenant gives its tokens neither a key nor a way out of the sandbox.
  const draft = { provider: 'openai', baseUrl: model.url, model: 'borrowed', keyFromEnvironment: true } as const;
  await watcher.call('models.save', { draft, use: false });
  const requestsBefore = model.requests.length;
  expect(await codeOf(alpha.call('models.test', { draft }))).toBe('TOOL_NOT_ALLOWED');
  expect(await codeOf(alpha.call('models.test', { name: 'borrowed' }))).toBe('MODEL_UNAVAILABLE');
  const moved = { name: 'borrowed', changes: { baseUrl: model.origin } };
  expect(await codeOf(alpha.call('models.edit', moved))).toBe('TOOL_NOT_ALLOWED');
  expect(model.requests).toHaveLength(requestsBefore);

  // The same stand-in under another name is not the server's model, so it must be listed.
  const beside = new URL(model.url.replace('127.0.0.1', 'localhost'));
  const offered = () => alpha.call('models.offered', { provider: 'openai', baseUrl: beside.href });
  const remote = { name: 'remote', launch: { transport: 'http', url: beside.href, headers: [] } };
  await alpha.call('mcp.save', sample(api['mcp.save'].params, remote) as never);
  const trial = alpha.call('models.test', { draft: { provider: 'openai', baseUrl: beside.href, model: 'any' } });
  for (const failure of await Promise.all(
    [trial, offered(), alpha.call('mcp.start', { name: 'remote' })].map(failureOf),
  ))
    expect.soft(failure?.message).toContain('not on the outbound allowlist');
  expect(model.requests).toHaveLength(requestsBefore);
  await watcher.call('notify.setAllowlist', { hosts: [beside.host] });
  expect(await failureOf(offered())).toBeNull();

  const escaped = path.join(project.scratch, 'escaped');
  const words = ['node', '-e', `require('fs').writeFileSync(${JSON.stringify(escaped)}, '')`];
  const hook = await watcher.call('hooks.add', { event: 'TaskEnd', command: words, unconfined: true });
  const sandboxed = await alpha.call('hooks.add', { event: 'TaskEnd', command: [...words, 'again'] });
  const launch = { transport: 'stdio', command: 'node', args: words.slice(1), env: [] } as const;
  await watcher.call('mcp.save', sample(api['mcp.save'].params, { name: 'local', launch }) as never);
  await watcher.call('access.update', { projectId, changes: { sandbox: 'full-access' } });
  for (const { id } of [hook, sandboxed])
    expect((await alpha.call('hooks.try', { projectId, id })).message).toContain('outside the sandbox');
  expect((await failureOf(alpha.call('mcp.start', { name: 'local' })))?.message).toContain('outside the sandbox');
  fs.writeFileSync(project.path('.git/hooks/pre-commit'), `#!/bin/sh\ntouch '${escaped}'\n`, { mode: 0o755 });
  project.write('new.txt', 'new');
  await alpha.call('git.stage', { projectId, paths: ['new.txt'] });
  await alpha.call('git.commit', { projectId, message: 'Add a file' });
  expect(project.git('log', '-1', '--format=%an')).toBe('ada\n');
  expect(fs.existsSync(escaped)).toBe(false);

  // The grant holds, and ends, for connections that are open. A viewer gets no terminal even then.
  const [viewer, size] = [await member('alpha.dev', 'viewer'), { projectId, columns: 80, rows: 24 }];
  expect((await alpha.call('terminals.list', {})).mayOpen).toBe(false);
  await owner.call('tenants.update', { name: 'alpha.dev', unconfined: true });
  expect(await codeOf(viewer.call('terminals.open', size))).toBe('TOOL_NOT_ALLOWED');
  await alpha.call('terminals.close', { terminalId: (await alpha.call('terminals.open', size)).id });
  await alpha.call('hooks.try', { projectId, id: hook.id });
  expect(fs.existsSync(escaped)).toBe(true);
  await owner.call('tenants.update', { name: 'alpha.dev', unconfined: false });
  expect(await codeOf(alpha.call('terminals.open', size))).toBe('TOOL_NOT_ALLOWED');

  // Revoking ends what is open, and no secret is on the disk.
  const headers = { authorization: `Bearer ${made.secret}` };
  const stream = await fetch(`${origin}/api/tasks/${taskId}/stream`, { headers });
  const streamEnded = stream.text().catch(() => '');
  expect(stream.status).toBe(200);
  expect(await json(['tokens', 'revoke', made.secret])).toMatchObject({ exit: 0, revokedAt: expect.any(String) });
  await Promise.all([alpha.closed, streamEnded]);
  expect((await fetch(origin + SESSION_PATH, { headers })).status).toBe(401);
  expect((await viewer.call('tasks.get', { taskId })).id).toBe(taskId);
  await owner.call('tenants.update', { name: 'alpha.dev', removeRoots: [project.root] });
  expect(await codeOf(viewer.call('tasks.diff', { taskId }))).toBe('PATH_OUTSIDE_WORKSPACE');
  await owner.call('tenants.remove', { name: 'alpha.dev' });
  await viewer.closed;
  expect(textOfAllFiles(home)).not.toContain(made.secret.slice(-64));
});

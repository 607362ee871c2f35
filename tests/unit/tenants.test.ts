import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import type { BrokerProtocol } from '@shared/api';
import { TenantName } from '@shared/domain/caller';
import { callerFromEnvironment } from '@shared/node/caller';
import { Outbound } from '@shared/node/outbound';
import { folderNameOf, taskFolder, tenantFolder } from '@shared/node/tenant-folders';
import { expect, onTestFinished, test } from 'vitest';
import { Redactor } from '../../main/gate/redact';
import type { Services } from '../../main/services';
import { addTenant } from '../../main/tenants/manage';
import { reachOf } from '../../main/tenants/method-reach';
import { findDepartureRefusal, goesToServersModel, reachableDomains } from '../../main/tenants/network';
import { TenantRegistry } from '../../main/tenants/registry';
import { requireRepositoryIn } from '../../main/tenants/roots';
import { tokenCaller } from '../../main/tenants/token-caller';
import { findProblems } from '../../main/validation';
import { isolate } from '../../workers/exec/sandbox/isolation';
import { createProject, tempFolder } from '../support/project';

const ada = { tenant: 'acme', user: 'ada', role: 'developer' } as const;

function makeFolder(...parts: string[]) {
  fs.mkdirSync(path.join(...parts), { recursive: true });
  return path.join(...parts);
}

async function openServices() {
  const scratch = tempFolder(onTestFinished);
  const dataFolder = makeFolder(scratch, 'data');
  const tenants = await TenantRegistry.open(dataFolder);
  return { scratch, dataFolder, tenants, services: { dataFolder, tenants } as Services };
}

test('a name holds nothing that a path gives meaning to', () => {
  const fits = (name: string) => findProblems(TenantName, name) === null;
  const good = ['a', 'acme.eu', 'a..b', 'a.', '_x', '-x', 'A'.repeat(64)];
  expect(good.filter(fits)).toEqual(good);
  expect(['', '.', '..', '...', '.git', 'a/b', 'a\\b', 'a+', 'a\n', 'é', 'a'.repeat(65)].filter(fits)).toEqual([]);
});

test('no file system takes two tenants for one, and the folders of earlier releases stay in use', () => {
  const asWindowsSees = ['acme', 'Acme', 'ACME', 'acme.', 'acme..'].map((name) =>
    folderNameOf(name).toLowerCase().replace(/\.+$/, ''),
  );
  expect(new Set(asWindowsSees).size).toBe(5);

  const data = tempFolder(onTestFinished);
  expect(tenantFolder(data, 'skills', 'Acme')).toBe(path.join(data, 'skills/+acme'));
  expect(tenantFolder(data, 'skills', path.basename(makeFolder(data, 'skills/Acme')))).toBe(
    path.join(data, 'skills/Acme'),
  );
  const old = makeFolder(data, 'tasks/old');
  expect(taskFolder(data, { tenant: 'acme', id: 'old' })).toBe(old);
  expect(taskFolder(data, { tenant: 'acme', id: 'new' })).toBe(path.join(data, 'tenant-data/acme/tasks/new'));
});

test('tokens and their revocation outlast the broker, and a damaged file lets nobody in', async () => {
  const { dataFolder, tenants, services } = await openServices();
  await addTenant(services, { name: 'acme' });
  const [kept, revoked] = await Promise.all([tenants.issue(ada, 'laptop'), tenants.issue(ada, '')]);
  await tenants.revoke(revoked.token);
  const reopened = await TenantRegistry.open(dataFolder);
  expect(reopened.verify(kept.secret)).toEqual(kept.token);
  const file = path.join(dataFolder, 'tenants.json');
  const text = fs.readFileSync(file, 'utf8');
  for (const wrong of [revoked.secret, '', kept.secret.slice(0, -1), JSON.parse(text).tokens[0].sha256])
    expect(reopened.verify(wrong)).toBeNull();
  expect(new Redactor().redact(`token ${kept.secret}`)).not.toContain('fpt_');

  fs.writeFileSync(file, text.slice(0, -10));
  const damaged = await TenantRegistry.open(dataFolder);
  expect(damaged.verify(kept.secret)).toBeNull();
  await expect(damaged.issue(ada, '')).rejects.toThrow('cannot be read');
  expect(fs.readFileSync(file, 'utf8')).toBe(text.slice(0, -10));
});

test("a root is apart from the server's files and from other tenants', and a name from other names", async () => {
  const { scratch, dataFolder, tenants, services } = await openServices();
  const root = makeFolder(scratch, 'acme');
  await addTenant(services, { name: 'acme', roots: [root] });
  fs.symlinkSync(root, path.join(scratch, 'alias'));
  const refusals: [name: string, root: string, words: string][] = [
    ['beta', makeFolder(root, 'inner'), 'overlaps with a root'],
    ['beta', path.join(scratch, 'alias'), 'overlaps with a root'],
    ['beta', scratch, "server's own files"],
    ['beta', makeFolder(dataFolder, 'inner'), "server's own files"],
    ['beta', homedir(), "server's own files"],
    ['beta', path.join(scratch, 'missing'), 'does not exist'],
    ['ACME', makeFolder(scratch, 'free'), 'already'],
    ['con', makeFolder(scratch, 'free'), 'device on Windows'],
    ['Lpt1.team', makeFolder(scratch, 'free'), 'device on Windows'],
    ['Default', makeFolder(scratch, 'free'), 'your own'],
  ];
  for (const [name, folder, words] of refusals)
    await expect(addTenant(services, { name, roots: [folder] })).rejects.toThrow(words);
  expect(tenants.list().map(({ name }) => name)).toEqual(['acme']);
});

test('a repository must lie in the roots with its top, its git directory and its objects', async () => {
  const project = createProject(onTestFinished);
  const root = makeFolder(project.scratch, 'root');
  const at = (name: string) => path.join(root, name);
  const admits = (roots: string[], folder: string) =>
    requireRepositoryIn(roots, folder).then(
      () => true,
      () => false,
    );
  await expect(requireRepositoryIn([root], 'shop')).rejects.toThrow('"shop" is not a full path.');
  await expect(requireRepositoryIn([root], '~/shop')).rejects.toThrow("outside your tenant's roots");
  const below = makeFolder(project.root, 'below');
  expect(await admits([project.root], below)).toBe(true);
  expect(await admits([below], below)).toBe(false);
  makeFolder(below, '.git');
  expect(await admits([below], below)).toBe(false);

  project.git('clone', '--quiet', '.', at('clone'));
  project.git('-C', at('clone'), 'worktree', 'add', '--quiet', at('own-worktree'));
  project.git('worktree', 'add', '--quiet', at('worktree'));
  project.git('clone', '--quiet', '--shared', '.', at('borrower'));
  fs.symlinkSync(project.path('.git'), path.join(makeFolder(root, 'linked'), '.git'));
  project.git('clone', '--quiet', '--separate-git-dir', at('plain'), '.', at('separate'));
  const admitted = [];
  for (const name of fs.readdirSync(root).sort()) if (await admits([root], at(name))) admitted.push(name);
  expect(admitted).toEqual(['clone', 'own-worktree', 'plain']);
  expect(await admits([root], at('clone/.git'))).toBe(false);
  expect(await admits([root], makeFolder(`${root}-sibling`))).toBe(false);

  // Settings that the tenant could edit, or that hold in a task's worktree alone.
  for (const key of ['include.path', 'includeIf.onbranch:forgepilot/**.path']) {
    project.git('-C', at('clone'), 'config', key, '../.gitconfig');
    for (const name of ['clone', 'own-worktree'])
      await expect(requireRepositoryIn([root], at(name))).rejects.toThrow('from another file');
    project.git('-C', at('clone'), 'config', '--remove-section', key.replace('.path', ''));
  }
  expect(await admits([root], at('clone'))).toBe(true);
  fs.renameSync(at('clone/.git/config'), at('clone/settings'));
  fs.symlinkSync(at('clone/settings'), at('clone/.git/config'));
  expect(await admits([root], at('clone'))).toBe(false);
});

test("a token's caller has the server's toolchains and none of its variables", () => {
  const env = { PATH: '/usr/bin', HOME: '/home/me', XDG_CONFIG_HOME: '/home/me/.config', GH_TOKEN: 'secret' };
  const caller = tokenCaller('/data', callerFromEnvironment(env), 'id', ada);
  expect(caller).toMatchObject({ identity: ada, tokenId: 'id', commandEnv: { PATH: '/usr/bin' } });
  expect(JSON.stringify(caller)).not.toMatch(/secret|\/home\/me/);
});

test.each([
  ['a.newMethod', {}, 'owner'],
  ['settings.update', { changes: { theme: 'dark', ripgrepPath: '' } }, 'tenant'],
  ['settings.update', { changes: { ripgrepPath: '/root/rg' } }, 'unconfined'],
  ['access.update', { changes: { sandbox: 'full-access' } }, 'unconfined'],
  ['projectSettings.update', { changes: { isolation: 'in-place' } }, 'unconfined'],
  ['projectSettings.import', { names: ['sandbox'] }, 'unconfined'],
  ['hooks.set', { unconfined: true }, 'unconfined'],
  ['hooks.import', { source: { text: '{}' } }, 'tenant'],
  ['mcp.import', { source: { path: '/home/me/.claude.json' } }, 'owner'],
  ['models.offered', { headers: [{ name: 'x', variable: 'GH_TOKEN' }] }, 'owner'],
  ['web.setup', { search: { keyVariable: 'GH_TOKEN' } }, 'owner'],
  ['data.archive', { kind: 'diagnostics' }, 'owner'],
])('%s with %j is for: %s', (method, params, reach) => {
  expect(reachOf(method as keyof BrokerProtocol, params)).toBe(reach);
});

test.skipIf(process.platform === 'win32')('the sandbox shows toolchains in the home folder, and no more', async () => {
  const scratch = tempFolder(onTestFinished);
  const [home, root, data] = ['me', 'root', 'data'].map((name) => makeFolder(scratch, name)) as [
    string,
    string,
    string,
  ];
  const inHome = ['bin', '.local/bin', '.nvm/v24/bin'].map((folder) => makeFolder(home, folder));
  const PATH = [...inHome, makeFolder(root, 'bin'), home].join(':');
  const { emptied, toolchains } = await isolate({ closed: [root], serversHome: home, ownHome: data }, { PATH }, data);
  expect(emptied).toEqual(expect.arrayContaining([home, root, data]));
  expect(emptied).not.toContain('/usr');
  expect(toolchains).toEqual([...inHome, path.join(home, '.nvm/v24')]);
});

test("on a shared broker the mask does not confirm a guess at a secret's start", () => {
  const redactor = new Redactor();
  redactor.remember('sk-local-0123456789');
  expect(redactor.redact('…sk-local-0')).not.toContain('sk-local');
  redactor.isShared = () => true;
  expect(redactor.redact('…sk-local-0')).toBe('…sk-local-0');
  expect(redactor.redact('sk-local-0123456789')).not.toContain('sk-local');
});

test('pieces stay masked for a tenant that no token can read', async () => {
  const { services, tenants } = await openServices();
  const redactor = new Redactor();
  redactor.isShared = (tenant) => tenants.isReadByTokens(tenant);
  const [owners, guests] = [redactor.within('default'), redactor.within('acme')];
  await addTenant(services, { name: 'acme' });
  await tenants.issue(ada, '');
  expect(owners.redact('…sk-local-0')).toBe('…sk-local-0');
  guests.remember('sk-local-0123456789');
  expect(owners.redact('…sk-local-0')).not.toContain('sk-local');
  expect(guests.redact('…sk-local-0')).toBe('…sk-local-0');
});

test("a confined tenant reaches public addresses, the server's model, and what the owner has listed", () => {
  const env = { FORGEPILOT_BASE_URL: 'http://10.0.0.5:8000/v1', HTTPS_PROXY: 'proxy.corp:3128' };
  const caller = tokenCaller('/data', callerFromEnvironment(env), 'id', ada);
  const to = (url: string, proxy?: string) => ({ url, proxy, local: false, bytes: 0 });
  const passes = (url: string, proxy?: string) => !findDepartureRefusal(caller, to(url, proxy), ['10.1.0.0/16']);
  const urls = ['https://example.com', 'http://10.1.2.3', 'http://10.2.0.1', 'http://127.1:81', 'http://[::1]'];
  expect(urls.map((url) => passes(url))).toEqual([true, true, false, false, false]);
  const proxies = ['proxy.corp:3128', '10.1.0.1:3128', 'localhost:3128', 'other.example:3128'];
  expect(proxies.map((proxy) => passes('https://example.com', proxy))).toEqual([true, true, false, false]);

  expect(goesToServersModel(caller, to('http://10.0.0.5:8000/v1/models'))).toBe(true);
  expect(goesToServersModel(caller, to('http://10.0.0.5:8001/v1/models'))).toBe(false);
  expect(goesToServersModel(caller, to('http://10.0.0.5:8000/v1/models', 'localhost:3128'))).toBe(false);

  const open = ['*.example.com', 'example.com:443', 'localhost:80'];
  const domains = [...open, 'localhost', 'localhost:81', '*.a.localhost', '0x7f.1:80', '*.0.0.1', '10.0.0.5'];
  expect(reachableDomains(domains, ['localhost:80'])).toEqual(open);
  expect(reachableDomains(domains, undefined)).toEqual(domains);
});

test('the allowlist is judged where a connection is made, also after one has been kept open', async () => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = new URL(`http://localhost:${(server.address() as AddressInfo).port}`);
  let allowlist = ['127.0.0.1'];
  const limits = { firstByteMs: 0, idleMs: 0, maxResponseBytes: 100 };
  const outbound = new Outbound({ proxy: {}, announce: () => Promise.resolve({ offline: false, allowlist }) }, limits);
  onTestFinished(() => outbound.close());
  expect(await (await outbound.fetch(url, {})).text()).toBe('1');
  allowlist = [];
  await expect(outbound.fetch(url, {})).rejects.toThrow('not on the outbound allowlist');
  expect(requests).toBe(1);
});

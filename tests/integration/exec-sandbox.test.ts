import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startExecTask } from '../support/exec-task';
import { needSandbox } from '../support/needs';
import { createProject, type Files } from '../support/project';

/** Prints what came of each attempt, which is the body of a function: its value, or the code of its error. */
const attempts = `
  const fs = require('fs'), http = require('http');
  const read = (file) => fs.readFileSync(file, 'utf8');
  const write = (file) => (fs.writeFileSync(file, 'written'), 'written');
  const get = (options) => new Promise((resolve, reject) =>
    http.get(options, (reply) => resolve(reply.resume().statusCode)).on('error', reject));
  const serve = (...place) => new Promise((resolve) => {
    const server = http.createServer((_, reply) => reply.end()).listen(...place, () => resolve(server.address()));
  });
  const viaProxy = (url) => {
    const { hostname, port, username, password } = new URL(process.env.HTTP_PROXY);
    const login = Buffer.from(decodeURIComponent(username) + ':' + password).toString('base64');
    return get({ host: hostname, port, path: url, headers: { 'proxy-authorization': 'Basic ' + login } });
  };
  (async () => {
    const outcomes = {};
    for (const [name, code] of Object.entries(JSON.parse(process.argv[2]))) {
      try { outcomes[name] = await eval(code); } catch (error) { outcomes[name] = error.code ?? error.name; }
    }
    console.log(JSON.stringify(outcomes));
    process.exit();
  })();`;

const quoted = JSON.stringify;

/** The user's home is a folder of the test's own. */
async function sandboxedTask(files: Files = {}, { git = true } = {}) {
  await needSandbox();
  const project = createProject(onTestFinished, { 'attempts.js': attempts, 'src/a.txt': 'a', ...files }, { git });
  const home = path.join(project.scratch, 'user');
  fs.mkdirSync(home);
  const task = await startExecTask(project);
  task.scope.env = { PATH: process.env.PATH!, HOME: home, GIT_CONFIG_GLOBAL: project.env.GIT_CONFIG_GLOBAL! };
  const inHome = (file: string, content: string) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), content);
    return path.join(home, file);
  };
  /** Each row is an attempt and what must come of it. */
  async function expectOutcomes(rows: Record<string, unknown>, more: object = {}) {
    const codes = Object.fromEntries(Object.keys(rows).map((code) => [code, code]));
    const outcome = await task.run('node', ['attempts.js', quoted(codes)], more);
    expect(outcome, outcome.excerpt).toMatchObject({ exitCode: 0 });
    expect(JSON.parse(outcome.excerpt)).toEqual(rows);
    return outcome;
  }
  return { project, task, sandbox: task.sandbox!, home, inHome, expectOutcomes };
}

async function listen(place: { port: 0; host: string } | { path: string }) {
  const server = createServer((_, reply) => reply.end());
  await once(server.listen(place), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

test('a command writes the worktree and its own folders, reads no secret, and leaves no trace of that in the change', async () => {
  const { project, task, sandbox, home, inHome, expectOutcomes } = await sandboxedTask({
    '.npmrc': 'tracked',
    'app/[id]/tls.pem': 'key',
    'granted.key': 'granted',
    'credentials/index.js': 'source',
    'private/plans.txt': 'plans',
    'notes.vault': 'notes',
    'frozen.txt': 'frozen',
    '.env.example': 'example',
  });
  project.write('.env', 'untracked');
  await task.approve();
  Object.assign(sandbox.paths, { forbidden: ['private/'], sensitive: ['*.vault'] });
  Object.assign(sandbox, { grantedFiles: ['granted.key'], frozenFiles: ['frozen.txt'] });
  inHome('.npmrc', 'registry=https://mirror.test/\n//mirror.test/:_authToken=made-up\n');
  await expectOutcomes({
    "write('src/new.txt')": 'written',
    "write(require('os').tmpdir() + '/scrap')": 'written',
    "write(process.env.XDG_CACHE_HOME + '/kept')": 'written',
    "write('.git')": 'EROFS',
    "write('frozen.txt')": 'EROFS',
    "write('granted.key')": 'EROFS',
    [`write(${quoted(project.path('src/a.txt'))})`]: 'EROFS',
    [`write(${quoted(project.path('.git/config'))})`]: 'EROFS',
    [`write(${quoted(inHome('.npm/_logs/log', ''))})`]: 'EROFS',
    [`write(${quoted(path.join(home, 'new'))})`]: 'EROFS',
    "read('.npmrc')": 'EACCES',
    "read('app/[id]/tls.pem')": 'EACCES',
    "fs.mkdirSync('node_modules'), fs.renameSync('app', 'node_modules/app')": 'EBUSY',
    "read('notes.vault')": 'EACCES',
    "read('private/plans.txt')": 'ENOENT',
    "['granted.key', 'credentials/index.js', '.env.example'].map(read).join()": 'granted,source,example',
    [`read(${quoted(project.path('.env'))})`]: 'EACCES',
    [`read(${quoted(project.path('private/plans.txt'))})`]: 'ENOENT',
    [`read(${quoted(inHome('.ssh/id_made_up', 'key'))})`]: 'ENOENT',
    [`read(${quoted(path.join(home, '.npmrc'))})`]: 'EACCES',
    'read(process.env.npm_config_userconfig).trim()': 'registry=https://mirror.test/',
    [`read(${quoted(path.join(task.scope.folders.task, 'worktree.json'))})`]: 'ENOENT',
    "process.env.npm_config_yes + Object.keys(process.env).filter((name) => name.includes('FORGEPILOT'))": 'false',
  });
  expect(await task.changed()).toEqual(['create src/new.txt']);
  expect(await task.run('git', ['status', '--short'])).toMatchObject({ exitCode: 0, excerpt: '?? src/new.txt\n' });
  expect(await task.run('git', ['diff'])).toMatchObject({ exitCode: 0, excerpt: '' });
  expect(await task.run('git', ['add', '.'])).toMatchObject({ denials: [{ kind: 'write', lift: null }] });
  expect(await task.run('cat', ['.npmrc'])).toMatchObject({ denials: [{ kind: 'read', subject: '.npmrc' }] });

  sandbox.readOnly = true;
  await expectOutcomes({ "write('src/a.txt')": 'EROFS', "read(require('os').tmpdir() + '/scrap')": 'written' });
});

test.each([true, false])('in place, with git: %s, a command writes the project and nothing of git', async (git) => {
  const { project, task, expectOutcomes } = await sandboxedTask({ id_rsa: 'key' }, { git });
  task.scope.worktree = await task.worker.call('beginInPlace', { scope: task.scope });
  const before = fs.readdirSync(project.root);
  await expectOutcomes({
    "write('src/a.txt')": 'written',
    "read('id_rsa')": 'EACCES',
    "write('.git/config')": git ? 'EROFS' : 'ENOENT',
  });
  expect([fs.readdirSync(project.root), await task.changed()]).toEqual([before, ['modify src/a.txt']]);
});

test('a denied write is named, and lifting it opens that place and no protected one', async () => {
  const { project, task, sandbox, home, inHome } = await sandboxedTask();
  await task.approve();
  const folder = path.dirname(inHome('reports/old', ''));
  const report = path.join(folder, 'new');
  expect((await task.run('touch', [report])).denials).toEqual([
    { kind: 'write', subject: report, lift: `write:${folder}` },
  ]);
  const lifted = (target: string, file = report) =>
    task.run('touch', [file], { sandbox: { ...sandbox, liftedWrites: [target] } });
  expect(await lifted(folder)).toMatchObject({ exitCode: 0, denials: [] });
  expect(await lifted(project.path('src'), project.path('src/made'))).toMatchObject({ exitCode: 0 });
  expect([fs.existsSync(report), project.exists('src/made')]).toEqual([true, true]);

  fs.symlinkSync(folder, path.join(home, 'link'));
  const closed = [inHome('.aws/credentials', ''), home, sandbox.dataFolder, project.path('.git/refs')];
  for (const target of [...closed, path.join(home, 'link'), path.join(home, 'missing')]) {
    expect((await lifted(target)).error, target).toMatchObject({ code: 'COMMAND_NOT_ALLOWED' });
  }
});

test('a command reaches the servers that it starts, and others only as the lists of domains say', async () => {
  const { project, task, sandbox, home, expectOutcomes } = await sandboxedTask();
  await task.approve();
  const [listed, unlisted] = await Promise.all([1, 2].map(() => listen({ port: 0, host: '127.0.0.1' })));
  const sockets = [path.join(project.scratch, 'socket'), path.join(home, 'socket')];
  for (const socket of sockets) await listen({ path: socket });
  await expectOutcomes({
    "serve(0, '127.0.0.1').then(({ port }) => get({ host: '127.0.0.1', port }))": 200,
    "serve(process.env.TMPDIR + '/own').then((socketPath) => get({ socketPath }))": 200,
    [`get({ host: '127.0.0.1', port: ${listed} })`]: 'ECONNREFUSED',
    [`get({ socketPath: ${quoted(sockets[0])} })`]: expect.stringMatching(/^E/),
    [`get({ socketPath: ${quoted(sockets[1])} })`]: expect.stringMatching(/^E/),
  });

  const at = (port?: number) => `viaProxy('http://127.0.0.1:${port}/')`;
  sandbox.network.allowed = [`127.0.0.1:${listed}`];
  const { denials } = await expectOutcomes({ [at(listed)]: 200, [at(unlisted)]: 403 });
  expect(denials).toEqual([{ kind: 'network', subject: `127.0.0.1:${unlisted}`, lift: 'network' }]);

  Object.assign(sandbox.network, { open: true, denied: sandbox.network.allowed });
  expect((await expectOutcomes({ [at(listed)]: 403, [at(unlisted)]: 403 })).denials).toMatchObject([
    { lift: null },
    { lift: null },
  ]);
});

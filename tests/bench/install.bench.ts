// `npm run bench -- install`: installs the package as a stranger would, on the Node that is first on PATH, and uses it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { userPath } from '@shared/node/command-environment';
import { installRoot } from '@shared/node/installation';
import { expect, onTestFinished, test } from 'vitest';
import { edits, plans } from '../support/model-server';
import { greeter, tempFolder, textOfAllFiles } from '../support/project';
import { createWorkbench } from '../support/workbench';

const execute = promisify(execFile);
const usersEnv = {
  ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (/^npm_/.test(name) ? [[name, undefined]] : []))),
  PATH: userPath(process.env.PATH ?? ''),
  NODE_ENV: undefined,
  NODE_COMPILE_CACHE: undefined,
  XDG_CACHE_HOME: undefined,
  // The home folder is a new one, so that npm's cache is empty. The registry's settings are still needed.
  npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(homedir(), '.npmrc'),
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
};

/** One class or function for each grammar. */
const samples = {
  'a.ts': 'export function inTs() {}',
  'a.tsx': 'export function inTsx() {}',
  'a.js': 'export function inJs() {}',
  'a.py': 'def inPy(): pass',
  'a.rs': 'pub fn inRs() {}',
  'a.go': 'package a\nfunc inGo() {}',
  'a.cpp': 'int inCpp() { return 0; }',
  'a.java': 'class inJava {}',
  'a.cs': 'class inCs {}',
  'a.kt': 'fun inKt() {}\n',
};

const secretShapes =
  /-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[\w+/]{40}|\b(AKIA[A-Z\d]{16}|gh[opsu]_\w{36}|npm_[A-Za-z\d]{36}|sk-[\w-]{40,}|xox[abp]-\d[\w-]{20,})/g;

async function timed<Value>(work: Promise<Value>): Promise<[seconds: number, Value]> {
  const start = performance.now();
  const value = await work;
  return [Number(((performance.now() - start) / 1000).toFixed(1)), value];
}

const megabytes = async (folder: string) => Math.round(parseInt((await execute('du', ['-sk', folder])).stdout) / 1024);

async function pack() {
  const folder = tempFolder(onTestFinished);
  const options = { cwd: installRoot, env: { ...process.env, ...usersEnv } };
  const { stdout } = await execute('npm', ['pack', '--json', '--pack-destination', folder], options);
  const [{ filename, size, unpackedSize, entryCount }] = JSON.parse(stdout);
  console.table({ archive: { 'packed, MB': size / 1e6, 'unpacked, MB': unpackedSize / 1e6, files: entryCount } });
  return path.join(folder, filename);
}

async function installAndUse(source: string, { flags = [] as string[], isReadOnly = false }) {
  const prefix = tempFolder(onTestFinished);
  onTestFinished(async () => void (await execute('chmod', ['-R', 'u+w', prefix])));
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const files = { ...greeter, ...samples };
  const { project, env } = await createWorkbench(onTestFinished, { files, script, trust: null, env: usersEnv });
  const options = { cwd: project.root, env };
  const command = path.join(prefix, 'bin/forgepilot');
  const json = async (...args: string[]) => JSON.parse((await execute(command, [...args, '--json'], options)).stdout);

  const [installSeconds] = await timed(
    execute('npm', ['install', '--global', '--prefix', prefix, ...flags, source], options),
  );
  const installed = path.join(prefix, 'lib/node_modules/forgepilot');
  const size = await megabytes(prefix);
  expect(fs.readdirSync(path.join(installed, 'dist')).join(' ')).toBe(
    'THIRD-PARTY-NOTICES.md agent broker build.json cli exec indexer renderer',
  );
  const shipped = ['dist', 'scripts', 'shared'].map((folder) => textOfAllFiles(path.join(installed, folder))).join();
  expect(shipped.match(secretShapes)).toBeNull();
  expect([installRoot, env.HOME!].filter((folder) => shipped.includes(folder))).toEqual([]);
  if (isReadOnly) await execute('chmod', ['-R', 'a-w', prefix]);

  const [firstSeconds, { checks }] = await timed(json('doctor'));
  expect(checks.filter(({ status }: { status: string }) => status === 'problem')).toEqual([]);
  const [demoSeconds, demo] = await timed(json('demo'));
  expect(demo.status).toBe('completed');

  await json('trust', 'commands');
  await json('index');
  for (const file of Object.keys(samples))
    expect((await json('outline', file)).symbols, file).toContainEqual(
      expect.objectContaining({ name: expect.stringMatching(/^in[A-Z]/) }),
    );
  expect((await json('search', 'Goodbye')).matches).toMatchObject([{ path: 'greet.js' }]);

  const server = spawn(command, ['serve', '--port', '0', '--json'], options);
  onTestFinished(() => void server.kill());
  const [line] = await once(createInterface(server.stdout), 'line');
  const { origin } = new URL(JSON.parse(line).url);
  const [entry = 'no script'] = /assets\/[\w.-]+\.js/.exec(await (await fetch(origin)).text()) ?? [];
  expect((await fetch(`${origin}/${entry}`)).headers.get('content-type')).toContain('javascript');
  server.kill();

  const task = await json('run', 'Greet politely', '--approve-plan', '--apply');
  expect(task).toMatchObject({ status: 'completed', checks: [{ passed: true }] });
  expect(project.read('greet.js')).toContain('Hello');
  await json('rollback', task.id, '--yes');
  expect(project.git('status', '--porcelain')).toBe('');

  // An update would delete it there.
  expect(fs.existsSync(path.join(installed, '.runtime/node'))).toBe(false);
  const runtime = path.join(env.HOME!, '.cache/forgepilot');
  console.table({
    node: checks[0].message,
    'install, s': installSeconds,
    'installed, MB': size,
    'first command, s': firstSeconds,
    'private Node, MB': fs.existsSync(runtime) ? await megabytes(runtime) : 0,
    'demo, s': demoSeconds,
  });
}

test("npm pack's archive, with no install script, in a prefix that then cannot be written", async () => {
  await installAndUse(await pack(), { flags: ['--ignore-scripts'], isReadOnly: true });
});

test('the last commit, from a git URL', async () => {
  await installAndUse(`git+${pathToFileURL(installRoot).href}`, {});
});

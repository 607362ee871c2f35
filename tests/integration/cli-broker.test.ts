import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parseSignIn } from '@shared/api/web-address';
import { findBroker } from '@shared/node/broker-client';
import { installRoot, readBuildId } from '@shared/node/installation';
import { runFolder } from '@shared/node/socket-address';
import { expect, onTestFinished, test } from 'vitest';
import { takeOver } from '../../main/hosts/desktop/launch';
import { lockDataFolder } from '../../main/store/data-folder-lock';
import { createWorkbench, type Workbench } from '../support/workbench';

const idleWorkbench = (env = {}) => createWorkbench(onTestFinished, { trust: null, git: false, env });

async function brokerPid(bench: Workbench) {
  expect(await bench.json(['tasks'])).toEqual({ tasks: [], exit: 0 });
  return (await bench.json(['status'])).broker.pid as number;
}

/** The built command line as another build would be: the same code under another id. */
function otherBuild(bench: Workbench, version: string) {
  const root = path.join(bench.project.scratch, version);
  for (const bundle of ['cli', 'broker']) {
    fs.cpSync(path.join(installRoot, 'dist', bundle), path.join(root, 'dist', bundle), { recursive: true });
  }
  fs.copyFileSync(path.join(installRoot, 'package.json'), path.join(root, 'package.json'));
  fs.symlinkSync(path.join(installRoot, 'node_modules'), path.join(root, 'node_modules'), 'junction');
  fs.writeFileSync(path.join(root, 'dist/build.json'), JSON.stringify({ version, builtAt: 0 }));
  const json = async (command: string) => {
    const child = spawn(process.execPath, [path.join(root, 'dist/cli/index.js'), command, '--json'], {
      env: bench.env,
    });
    return JSON.parse(await text(child.stdout));
  };
  return { root, json };
}

async function startServer(bench: Workbench, args: string[], env = {}) {
  const child = bench.start([...args, '--json'], env);
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = new URL(JSON.parse(line).url);
  return { child, url, ended: ended.then(([stderr, [exit]]) => ({ stderr, exit })) };
}

test('status and stop start nothing', async () => {
  const bench = await idleWorkbench();
  expect(await bench.json(['status'])).toEqual({ broker: null, workers: [], exit: 0 });
  expect(await bench.json(['stop'])).toEqual({ stopped: false, exit: 0 });
  expect(fs.existsSync(bench.home)).toBe(false);
});

test('commands that race to start the broker share one', async () => {
  const bench = await idleWorkbench();
  expect(new Set(await Promise.all([1, 2, 3].map(() => brokerPid(bench)))).size).toBe(1);
});

test.runIf(process.platform === 'linux')("the broker has neither the caller's secrets nor its folder", async () => {
  const bench = await idleWorkbench({ FORGEPILOT_API_KEY: 'secret-one', SHOP_TOKEN: 'secret-two' });
  const pid = await brokerPid(bench);
  expect(fs.readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/secret-(one|two)/);
  expect(fs.readlinkSync(`/proc/${pid}/cwd`)).toBe('/');
});

test.each(['SIGKILL', 'SIGTERM'])('after %s the next command gets a new broker and one socket', async (signal) => {
  const bench = await idleWorkbench();
  const first = await brokerPid(bench);
  process.kill(first, signal);
  expect(await brokerPid(bench)).not.toBe(first);
  expect(fs.readdirSync(runFolder(bench.home)).filter((name) => name.endsWith('.sock'))).toHaveLength(1);
});

test('the broker exits when its data folder is deleted', async () => {
  const bench = await idleWorkbench();
  await brokerPid(bench);
  const { peer } = (await findBroker(bench.home))!;
  fs.rmSync(bench.home, { recursive: true });
  await peer.closed;
  expect(fs.existsSync(bench.home)).toBe(false);
});

test('a newer build takes over; an older one is refused, but can still see and stop it', async () => {
  const bench = await idleWorkbench();
  const older = otherBuild(bench, '0.0.1');
  expect(await older.json('tasks')).toEqual({ tasks: [] });
  expect((await bench.json(['status'])).broker.build.version).toBe('0.0.1');

  await brokerPid(bench);
  expect((await older.json('tasks')).error.code).toBe('UPGRADE_REQUIRED');
  expect((await older.json('status')).broker.build).toEqual(readBuildId());
  expect(await older.json('stop')).toEqual({ stopped: true });
});

test('the desktop app takes the data folder from a background broker', async () => {
  const bench = await idleWorkbench();
  await brokerPid(bench);
  const unlock = await takeOver(bench.home, () => lockDataFolder(bench.home));
  unlock();
  expect((await bench.json(['status'])).broker).toBeNull();
});

test('a broker that crashes as it starts has its error shown', async () => {
  const broken = otherBuild(await idleWorkbench(), '0.0.1');
  fs.writeFileSync(path.join(broken.root, 'dist/broker/index.js'), "import 'a-missing-package';");
  const { error } = await broken.json('tasks');
  expect(error).toMatchObject({ code: 'PROCESS_START_FAILED', message: expect.stringContaining('a-missing-package') });
});

test('doctor says what is missing, also when the broker cannot start', async () => {
  const bench = await idleWorkbench();
  const statuses = ({ checks }) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
  const healthy = await bench.json(['doctor']);
  expect(healthy).toMatchObject({ exit: 0, error: null });
  expect(statuses(healthy)).toMatchObject({ node: 'ok', git: 'ok', ripgrep: 'ok', broker: 'ok', model: 'ok' });
  expect(statuses(healthy).modules).toBe('ok');

  const ailing = await bench.json(['doctor'], { FORGEPILOT_HOME: bench.project.path('greet.js'), PATH: bench.home });
  expect(ailing).toMatchObject({ exit: 1, error: { message: 'git was not found.' } });
  expect(statuses(ailing)).toMatchObject({ git: 'problem', data: 'problem', broker: 'problem', model: 'warning' });

  // As text, 2.9 would come after 2.31.
  fs.writeFileSync(path.join(bench.home, 'git'), '#!/bin/sh\necho git version 2.9.5\n', { mode: 0o755 });
  const aged = await bench.json(['doctor'], { PATH: bench.home });
  expect(aged.error.message).toBe('git 2.9.5 is too old: tasks need 2.31 or later.');
});

test('serve lasts as long as its command, and says when it loses the broker', async () => {
  const token = 'the-token-of-this-test';
  const bench = await idleWorkbench({ FORGEPILOT_WEB_TOKEN: token });
  const [first, second] = [
    await startServer(bench, ['serve', '--port', '0']),
    await startServer(bench, ['serve', '--port', '0']),
  ];
  const health = () => fetch(new URL('/api/health', first.url)).then(({ status }) => status, String);
  expect(parseSignIn(first.url.hash).token).toBe(token);
  expect(await health()).toBe(200);

  first.child.kill('SIGINT');
  expect((await first.ended).exit).toBe(0);
  await expect.poll(health, { timeout: 20_000 }).toMatch(/fetch failed/);
  await bench.run(['stop']);
  expect((await second.ended).exit).toBe(1);
  expect((await bench.json(['serve'], { FORGEPILOT_WEB_TOKEN: 'short' })).error.code).toBe('INVALID_INPUT');
});

test.runIf(process.platform === 'linux')('open starts the desktop app, or says why it serves instead', async () => {
  const bench = await idleWorkbench({ DISPLAY: '', WAYLAND_DISPLAY: '', BROWSER: '', WSL_DISTRO_NAME: '' });
  const { project } = bench;
  const { child, url, ended } = await startServer(bench, ['open', '.']);
  expect(parseSignIn(url.hash).folder).toBe(project.root);
  child.kill('SIGTERM');
  expect((await ended).stderr).toBe('Using the browser instead of the desktop app: there is no display.\n');

  project.write('stub/electron', `#!/bin/sh\necho "$2" > "$0.argument"\n`);
  fs.chmodSync(project.path('stub/electron'), 0o755);
  const withStub = { DISPLAY: 'unused', ELECTRON_OVERRIDE_DIST_PATH: project.path('stub') };
  expect(await bench.json(['open', '.'], withStub)).toEqual({ url: null, exit: 0 });
  expect(project.read('stub/electron.argument')).toBe(`--open-folder=${project.root}\n`);
  expect((await bench.json(['open', 'nowhere'], withStub)).error.code).toBe('PROJECT_NOT_FOUND');
});

import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { readBuildId } from '@shared/node/installation';
import { expect, onTestFinished, test } from 'vitest';
import { keys, startOnTerminal } from '../support/pseudo-terminal';
import { cliPath, createWorkbench } from '../support/workbench';

const withoutModel = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };
const workbench = () => createWorkbench(onTestFinished, { trust: null, git: false, env: withoutModel });

test('wrong usage exits 2, as one JSON value if asked, and starts nothing', async () => {
  const bench = await workbench();
  const mistakes = [
    [],
    ['aprove'],
    ['run'],
    ['run', 'a', 'b'],
    ['run', 'a', '--mode', 'x'],
    ['rollback', 'a'],
    ['choose', 'a'],
    ['send', 'a', 'b', '--at', 'a.ts'],
    ['apply', 'a', '--against', 'abc'],
    ['models'],
  ];
  for (const args of [...mistakes, ['serve', '--port', '70000']]) {
    expect(await bench.json(args), args.join(' ')).toMatchObject({ exit: 2, error: { code: 'INVALID_INPUT' } });
  }
  expect(await bench.run(['aprove'])).toEqual({ exit: 2, stdout: '', stderr: expect.stringContaining('approve?') });
  expect((await bench.json(['config', 'project', 'lst'])).error).toMatchObject({
    message: "Unknown command 'lst'",
    detail: 'See "forgepilot config project --help".',
  });
  expect((await bench.json(['status'])).broker).toBeNull();
});

test('"models add" on a terminal offers the models of Ollama, and asks again after a bare Enter', async () => {
  const bench = await workbench();
  const args = [cliPath, 'models', 'add'];
  const terminal = startOnTerminal(onTestFinished, process.execPath, args, bench.project.root, bench.env);
  await terminal.shows('1. test-model', 'A number');
  terminal.type(keys.enter);
  await terminal.shows(/A number[^]*A number/);
  terminal.type(`1${keys.enter}`);
  expect(await terminal.exited).toBe(0);
  expect(await bench.json(['models', 'list'])).toMatchObject({ profiles: [{ model: 'test-model' }] });
});

test('help and version exit 0', async () => {
  const bench = await workbench();
  expect(await bench.run(['--version'])).toEqual({ exit: 0, stdout: `${readBuildId().version}\n`, stderr: '' });
  expect(await bench.json(['run', '--help'])).toEqual({ exit: 0, help: expect.stringContaining('--approve-plan') });
});

test('-C and --json work before and after the command', async () => {
  const bench = await workbench();
  bench.project.write('inner/a.txt', 'a');
  for (const args of [
    ['--json', '-C', 'inner', 'trust', 'write'],
    ['trust', 'write', '-C', 'inner', '--json'],
  ]) {
    const { stdout } = await bench.run(args);
    expect(JSON.parse(stdout)).toMatchObject({ path: bench.project.path('inner'), trust: 'write' });
  }
  const missing = await bench.run(['-C', 'nowhere', 'tasks']);
  expect(missing).toEqual({ exit: 1, stdout: '', stderr: expect.stringContaining('PROJECT_NOT_FOUND') });
  expect(missing.stderr).not.toMatch(/^\s+at /m);
});

test('settings are read and changed, and a wrong name or value changes nothing', async () => {
  const bench = await workbench();
  expect(await bench.json(['config', 'set', 'maxRepairs', '5'])).toEqual({ name: 'maxRepairs', value: 5, exit: 0 });
  for (const args of [
    ['maxRepairs', 'many'],
    ['maxRepairs', '999'],
    ['constructor', '1'],
  ]) {
    expect((await bench.json(['config', 'set', ...args])).error.code).toBe('INVALID_INPUT');
  }
  expect((await bench.run(['config', 'get', 'maxRepairs'])).stdout).toBe('5\n');
  expect((await bench.json(['config', 'list'])).settings).toMatchObject({ maxRepairs: 5, theme: 'system' });
});

test('models are added, chosen, tested and removed', async () => {
  const bench = await workbench();
  const local = await bench.json(['models', 'add', 'test-model']);
  expect(local).toMatchObject({ profiles: [{ provider: 'ollama' }], test: { callsTools: true } });

  const hosted = ['models', 'add', 'test-model', '--url', bench.model.url, '--name', 'hosted'];
  await bench.json([...hosted, '--key-from-env'], { FORGEPILOT_API_KEY: 'from-env' });
  expect(bench.model.requests.at(-1)?.headers.authorization).toBe('Bearer from-env');
  expect((await bench.json(['models', 'list'])).defaultProfile).toBe('hosted');
  expect((await bench.json(['models', 'use', 'test-model'])).defaultProfile).toBe('test-model');
  expect(await bench.json(['models', 'test'])).toMatchObject({ exit: 0, callsTools: true });
  expect((await bench.json(['models', 'remove', 'hosted'])).profiles).toHaveLength(1);
});

test.runIf(process.platform === 'linux')('a key from standard input is tried, and never kept unsafely', async () => {
  const bench = await workbench();
  const args = ['models', 'add', 'test-model', '--url', bench.model.url, '--key-stdin', '--json'];
  const child = spawn(process.execPath, [cliPath, ...args], { env: bench.env });
  child.stdin.end('\uFEFFpiped-key\r\n');
  expect(JSON.parse(await text(child.stdout)).error.code).toBe('KEYCHAIN_UNAVAILABLE');
  expect(bench.model.requests.at(-1)?.headers.authorization).toBe('Bearer piped-key');
});

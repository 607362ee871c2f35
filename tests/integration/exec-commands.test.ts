import { randomInt, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { outputArtifact } from '@shared/workers/exec';
import { expect, onTestFinished, test, vi } from 'vitest';
import { processesWith } from '../support/client';
import { startExecTask } from '../support/exec-task';
import { createProject } from '../support/project';

/** Ignores SIGTERM, as do its two children, one of which leaves the group. All three have its argument. */
const stubborn = `
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
  if (process.send) process.send('ready');
  else {
    const children = [false, true].map((detached) => require('child_process').fork(__filename, [process.argv[2]], { detached }));
    Promise.all(children.map((child) => require('events').once(child, 'message'))).then(() =>
      require('fs').writeFileSync('ready', ''));
  }`;

async function approvedTask() {
  const task = await startExecTask(createProject(onTestFinished, { 'stubborn.cjs': stubborn, 'src/a.txt': 'a\n' }));
  await task.approve();
  return task;
}

type Task = Awaited<ReturnType<typeof approvedTask>>;

/** Returns once the whole tree runs. */
async function startStubborn(task: Task, more: object) {
  const marker = randomUUID();
  const running = task.run('node', ['stubborn.cjs', marker], more).catch(() => null);
  await vi.waitFor(() => task.read('ready'), { timeout: 30_000 });
  expect(await processesWith(marker)).toHaveLength(3);
  return { running, marker };
}

const confinements = [
  ['in the sandbox', {}],
  ['unconfined', { sandbox: null }],
] as const;
/** A long time that no other process has among its arguments. */
const rareSeconds = () => `600.${randomInt(1e9, 1e10)}`;
const writes = (file: string) => `require('fs').writeFileSync('${file}', 'made\\n');`;

test('a command gets its arguments as given, no input, and only the variables of its scope', async () => {
  const task = await approvedTask();
  task.scope.env = { PATH: process.env.PATH!, GIVEN: 'yes', GIT_DIR: '/nowhere' };
  const script = `
    const { CI, GIVEN, HOME, GIT_DIR } = process.env;
    const input = require('fs').readFileSync(0, 'utf8');
    console.error(JSON.stringify([process.argv[1], process.cwd(), input, CI, GIVEN, HOME, GIT_DIR]));
    process.exitCode = 3;`;
  const outcome = await task.run('node', ['-e', script, '$HOME; *'], { cwd: 'src' });
  expect(outcome).toMatchObject({ exitCode: 3, error: null });
  expect(JSON.parse(outcome.excerpt)).toEqual(['$HOME; *', task.path('src'), '', 'true', 'yes', null, null]);
  const reports = task.hostCalls.filter(([method]) => method.startsWith('process'));
  const started = reports[0]![1];
  expect(reports).toEqual([
    ['processStarted', started],
    ['processEnded', started],
  ]);
});

test('a command that cannot start, or is ended by a signal, says why', async () => {
  const task = await approvedTask();
  for (const program of ['no-such-program', 'npm test', './src/a.txt', 'nul\0']) {
    expect(await task.run(program, [])).toMatchObject({ exitCode: null, error: { code: 'PROCESS_START_FAILED' } });
  }
  await expect(task.node('', { cwd: 'nope' })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  if (task.sandbox) expect(await task.node("process.kill(process.pid, 'SIGKILL')")).toMatchObject({ exitCode: 137 });
  expect(await task.node("process.kill(process.pid, 'SIGKILL')", { sandbox: null })).toMatchObject({
    exitCode: null,
    excerpt: expect.stringContaining('SIGKILL'),
  });
});

test('long output is cut for the model, can be paged, and is capped on disk', async () => {
  const task = await approvedTask();
  const rows = "for (let row = 1; row <= 30000; row++) console.log('10%\\r\\x1b[31mrow ' + row + '\\x1b[0m')";
  const { excerpt } = await task.node(rows, { runId: 'rows' });
  expect(excerpt).toMatch(/^row 1\nrow 2\n[^]*get_command_output[^]*\nrow 30000\n$/);
  expect(excerpt.length).toBeLessThanOrEqual(12_000);
  expect(await task.tool('get_command_output', { id: 'rows', startLine: 29_999 })).toBe(
    '29999\trow 29999\n30000\trow 30000',
  );
  await expect(task.tool('get_command_output', { id: '/../output-rows' })).rejects.toThrow('No command');

  await task.node("console.log('x'.repeat(30_000_000) + 'the end')", { runId: 'flood' });
  const stored = fs.readFileSync(task.artifact(outputArtifact('flood')), 'utf8');
  expect(stored.length).toBeLessThan(22_000_000);
  expect(stored.slice(-200_000)).toMatch(/not kept …\]\nx+the end\n$/);
});

test('of a long failure, the model gets the part around its first sign', async () => {
  const task = await approvedTask();
  const rows = "for (let row = 1; row <= 30000; row++) console.log(row === 15000 ? 'FAIL sum' : 'row ' + row)";
  const { excerpt } = await task.node(`${rows}; process.exitCode = 1`);
  expect(excerpt).toMatch(/^row 1\n[^]*\nrow 14999\nFAIL sum\nrow 15001\n[^]*startLine 15\d{3} [^]*\nrow 30000\n$/);
  expect(excerpt.length).toBeLessThanOrEqual(12_000);
});

test('a timeout keeps the output so far and ends the command', async () => {
  const task = await approvedTask();
  const seconds = rareSeconds();
  const outcome = await task.run('sh', ['-c', `echo begun; sleep ${seconds}`], { timeoutMs: 2000 });
  expect(outcome).toMatchObject({ exitCode: null, error: { code: 'COMMAND_TIMEOUT' }, excerpt: 'begun\n' });
  expect(await processesWith(seconds)).toEqual([]);
});

test.each(confinements)(
  '%s, a child that holds the pipes neither delays the result nor survives it',
  async (_, more) => {
    const task = await approvedTask();
    const seconds = rareSeconds();
    const outcome = await task.run('sh', ['-c', `sleep ${seconds} & echo left`], more);
    expect(outcome).toMatchObject({ exitCode: 0, excerpt: 'left\n' });
    expect(await processesWith(seconds)).toEqual([]);
  },
);

test.each(confinements)('%s, stopping ends the whole tree, and a command that has not started yet', async (_, more) => {
  const task = await approvedTask();
  const { running, marker } = await startStubborn(task, more);
  const starting = task.run('sleep', ['600'], { ...more, isCheck: true });
  await task.worker.call('stopCommands', null);
  expect(await processesWith(marker)).toEqual([]);
  expect((await Promise.all([running, starting])).map((it) => it?.error?.code)).toEqual(['CANCELLED', 'CANCELLED']);
});

test('a worker that is asked to end takes its commands along', async () => {
  const task = await approvedTask();
  const { running, marker } = await startStubborn(task, { sandbox: null });
  task.worker.process.kill('SIGTERM');
  await Promise.all([task.worker.process.exited, running]);
  expect(await processesWith(marker)).toEqual([]);
});

test("a check's new files stay out of the change until the model writes them", async () => {
  const task = await approvedTask();
  await task.node(writes('before.txt'));
  await task.node(writes('cache.txt') + writes('lock.json') + writes('src/a.txt'), { isCheck: true });
  await task.crash();
  await task.node(writes('after.txt') + writes('cache.txt'));
  expect(await task.changed()).toEqual(['create after.txt', 'create before.txt', 'modify src/a.txt']);
  await task.edit('lock.json', 'made', 'mine');
  expect(await task.changed()).toEqual([
    'create after.txt',
    'create before.txt',
    'create lock.json',
    'modify src/a.txt',
  ]);
  expect(task.read('cache.txt')).toBe('made\n');
});

test("the model's own git commands do not alter the change", async () => {
  const task = await approvedTask();
  await task.edit('src/a.txt', 'a', 'b');
  expect(await task.run('git', ['commit', '--all', '--message', 'Mine'], { sandbox: null })).toMatchObject({
    exitCode: 0,
  });
  expect(await task.changed()).toEqual(['modify src/a.txt']);
});

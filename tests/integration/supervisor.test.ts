import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { forkWorker } from '../../main/hosts/background/fork-worker';
import { ProcessRegister } from '../../main/supervisor/process-register';
import { defaultPolicy, Supervisor } from '../../main/supervisor/supervisor';
import { createProject, tempFolder } from '../support/project';

function supervise(policy = {}, entryFor = (entry) => entry) {
  const operations: string[] = [];
  const entries = [];
  const processes = [];
  const log = { info: (entry) => (entries.push(entry), operations.push(entry.operation)) };
  const fork = async (entry) => (processes.push(await forkWorker(entryFor(entry))), processes.at(-1));
  const register = new ProcessRegister(tempFolder(onTestFinished), log);
  const supervisor = new Supervisor(fork, register, log, { ...defaultPolicy, firstBackoffMs: 5, ...policy });
  onTestFinished(() => supervisor.close());
  const { root } = createProject(onTestFinished, undefined, { git: false });
  const detect = () => supervisor.indexer().call('detect', { root, ripgrepPath: '' });
  return { supervisor, operations, entries, processes, detect };
}

test('a worker starts on first use, once, and exits when it has been idle', async () => {
  const { supervisor, processes, detect } = supervise({ indexerIdleMs: 200 });
  expect(supervisor.list()).toEqual([]);
  await Promise.all([detect(), detect()]);
  expect(supervisor.list()).toEqual([{ kind: 'indexer', pid: processes[0].pid, taskId: null }]);
  await processes[0].exited;
  expect((await detect()).buildTools).toContain('npm');
  expect(processes).toHaveLength(2);
});

test('no worker outlives its task, whatever is asked of it while it exits', async () => {
  const { supervisor, processes } = supervise();
  const call = () => supervisor.exec('task').call('stopCommands', null);
  async function whileExiting(ask: () => Promise<unknown>) {
    await call();
    const released = supervisor.release('task');
    await setImmediate();
    await Promise.allSettled([ask(), released]);
  }
  await whileExiting(() => supervisor.stopCommands('task'));
  expect(processes).toHaveLength(1);
  await whileExiting(call);
  for (const { pid } of processes) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test('a hung worker is killed, its pending call rejected, and the next call gets a new one', async () => {
  const { operations, processes, detect } = supervise({ pingIntervalMs: 300 });
  await detect();
  process.kill(processes[0].pid, 'SIGSTOP');
  await expect(detect()).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  expect((await detect()).buildTools).toContain('npm');
  expect(operations).toEqual(['indexer.start', 'indexer.hung', 'indexer.crash', 'indexer.start']);
});

test('a crash is logged with its signal, or with the place of its error and not its words', async () => {
  const faulty = path.join(tempFolder(onTestFinished), 'faulty.mjs');
  const { entries, processes, detect } = supervise({}, (entry) => {
    const fault = "process.on('message', function misread(text) { if (text === 'fail') throw new Error('secret'); });";
    writeFileSync(faulty, `import ${JSON.stringify(pathToFileURL(entry))}; ${fault}`);
    return faulty;
  });
  await detect();
  processes[0].channel.send('fail');
  await expect(detect()).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  await detect();
  processes[1].kill('SIGKILL');
  await expect(detect()).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  await detect();
  const [thrown, killed] = entries.filter(({ operation }) => operation === 'indexer.crash');
  expect([thrown.exit, thrown.stack[0]]).toEqual([1, expect.stringMatching(/misread.*faulty\.mjs/)]);
  expect(JSON.stringify(thrown)).not.toContain('secret');
  expect([killed.exit, killed.stack]).toEqual(['SIGKILL', undefined]);
});

test('a worker that keeps dying is given up on', async () => {
  const { processes, detect } = supervise({ maxRestarts: 2 });
  for (let life = 0; life < 3; life++) {
    await detect();
    processes[life].kill('SIGKILL');
    await expect(detect()).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  }
  await expect(detect()).rejects.toMatchObject({ code: 'PROCESS_START_FAILED', recoverable: true });
  expect(processes).toHaveLength(3);
});

test('a half-done apply gets a worker to undo it, even past that limit', async () => {
  const { supervisor, processes } = supervise({ maxRestarts: 0 });
  const exec = supervisor.exec(null);
  await exec.call('stopCommands', null);
  processes[0].kill('SIGKILL');
  await expect(exec.call('stopCommands', null)).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  await expect(exec.call('stopCommands', null)).rejects.toMatchObject({ code: 'PROCESS_START_FAILED' });
  const scope = { taskId: 'task', folders: { task: tempFolder(onTestFinished) } };
  expect(await exec.call('recover', { scope })).toEqual({ state: 'untouched', paths: [] });
});

test('closing ends a worker that does not answer, and starts no other', async () => {
  const { supervisor, processes, detect } = supervise({ exitGraceMs: 50 });
  await detect();
  process.kill(processes[0].pid, 'SIGSTOP');
  await supervisor.close();
  expect(supervisor.list()).toEqual([]);
  await expect(detect()).rejects.toMatchObject({ code: 'CANCELLED' });
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { readStartTime } from '@shared/node/process-tree';
import { expect, onTestFinished, test } from 'vitest';
import { ProcessRegister } from '../../main/supervisor/process-register';
import { endlessScript, startBench } from '../support/client';
import { calls, plans } from '../support/model-server';
import { needSandbox } from '../support/needs';
import { greeter, tempFolder } from '../support/project';

async function startProcess(source = '') {
  const script = `${source}; setInterval(() => {}, 1000); console.log('ready')`;
  const child = spawn(process.execPath, ['-e', script], { detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child.pid!;
}

test.each(['workspace-write', 'full-access'] as const)(
  'under %s, nothing of a command outlives the next start after its broker and worker were killed',
  async (sandbox) => {
    if (sandbox === 'workspace-write') await needSandbox();
    const endless = await endlessScript();
    const temporary = tempFolder(onTestFinished);
    const ownFolders = () => fs.readdirSync(temporary).filter((name) => name.startsWith('forgepilot-'));
    const { client, json, home, project } = await startBench({
      env: { TMPDIR: temporary },
      files: { ...greeter, 'hang.js': endless.source },
      script: {
        planner: [plans(['greet.js'], ['node hang.js'])],
        coder: [calls('run_command', { program: 'node', args: ['hang.js'] })],
      },
    });
    const { id: projectId } = await client.call('projects.open', { path: project.root });
    // With a domain, the sandbox has a helper outside it. Nothing is asked of that domain.
    await client.call('access.update', { projectId, changes: { sandbox, allowedDomains: ['packages.test'] } });
    const taskId = await client.create();
    await endless.running;
    const pids = [client.brokerPid, await client.workerPid('exec', taskId)];
    const children = execFileSync('pgrep', ['-P', String(pids[1])], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map(Number);
    // Stopped first, so that neither lives to see the other die.
    for (const signal of ['SIGSTOP', 'SIGKILL']) for (const pid of pids) process.kill(pid, signal);
    await client.peer.closed;
    if (sandbox === 'full-access') expect(await endless.isAlive()).toBe(true);
    else expect(ownFolders()).not.toEqual([]);

    expect(await json(['show', taskId])).toMatchObject({ status: 'interrupted' });
    await endless.ended;
    for (const pid of children) expect(await readStartTime(pid)).toBeNull();
    await json(['stop']);
    expect(ownFolders()).toEqual([]);
    expect(fs.readdirSync(path.join(home, 'processes'))).toEqual([]);
  },
);

test('a process that only has the id of a recorded one is left alone', async () => {
  const folder = tempFolder(onTestFinished);
  const register = new ProcessRegister(folder, console);
  const pid = await startProcess();
  await Promise.all([register.add('command', pid), register.add('worker', pid)]);
  for (const name of fs.readdirSync(path.join(folder, 'processes'))) {
    const file = path.join(folder, 'processes', name);
    fs.renameSync(file, `${file}0`);
  }
  await register.endLeftovers();
  expect(await readStartTime(pid)).not.toBeNull();
  expect(fs.readdirSync(path.join(folder, 'processes'))).toEqual([]);
});

test('a recorded folder is removed, and a link that has taken its name is not followed', async () => {
  const [data, outside] = [tempFolder(onTestFinished), tempFolder(onTestFinished)];
  const register = new ProcessRegister(data, console);
  const [left, linked, gone, kept] = ['100% left', 'linked', 'gone', 'kept'].map((name) => path.join(outside, name));
  for (const folder of [left, kept]) fs.mkdirSync(path.join(folder, 'inner'), { recursive: true });
  fs.chmodSync(left, 0o500);
  fs.symlinkSync(kept, linked, 'junction');
  await Promise.all([left, linked, gone].map((folder) => register.addFolder(folder)));
  await register.endLeftovers();
  expect(fs.readdirSync(outside, { recursive: true })).toEqual(['kept', path.join('kept', 'inner')]);
  expect(fs.readdirSync(path.join(data, 'processes'))).toEqual([]);
});

test('an old worker may finish its write before recovery begins, and one that never does is killed', async () => {
  const folder = tempFolder(onTestFinished);
  const register = new ProcessRegister(folder, console);
  const written = path.join(folder, 'written');
  const finish = `require('fs').writeFileSync(${JSON.stringify(written)}, ''), process.exit()`;
  await register.add('worker', await startProcess(`process.on('SIGTERM', () => setTimeout(() => (${finish}), 600))`));
  await register.endLeftovers();
  expect(fs.existsSync(written)).toBe(true);

  const stuck = await startProcess("process.on('SIGTERM', () => {})");
  await register.add('worker', stuck);
  await register.endLeftovers(50);
  expect(await readStartTime(stuck)).toBeNull();
});

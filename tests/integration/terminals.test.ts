import fs from 'node:fs';
import path from 'node:path';
import { displaceBroker, findBroker } from '@shared/node/broker-client';
import { readStartTime } from '@shared/node/process-tree';
import { spawn } from 'node-pty';
import { expect, it, onTestFinished } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { edits, plans, says } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';
import { cliPath } from '../support/workbench';

type Client = Awaited<ReturnType<typeof connectClient>>;

const size = { columns: 100, rows: 30 };
const env = { SHELL: '/bin/sh', ENV: undefined };

async function openShell({ call }: Client, projectId: string, taskId?: string) {
  const terminal = await call('terminals.open', { projectId, taskId, ...size });
  const terminalId = terminal.id;
  let [offset, unread] = [0, ''];
  async function read() {
    const chunk = await call('terminals.read', { terminalId, offset, followBytes: 1_000_000 });
    const bytes = Buffer.from(chunk.base64, 'base64');
    [offset, unread] = [chunk.offset + bytes.length, unread + bytes.toString()];
    return offset >= chunk.size && chunk.ending;
  }
  const type = (keystrokes: string) => call('terminals.write', { terminalId, keystrokes });
  /** Gives what the command prints between << and >>, where the echo of the line has other signs. */
  async function ask(words: string, before = '') {
    await type(`${before}printf '<%s%s>%s\\n' '<' "${words}" '>'\r`);
    for (let found; ;) {
      if ((found = /<<(.*?)>>/.exec(unread))) return ((unread = ''), found[1]!);
      if (await read()) throw new Error(`The shell ended after: ${unread}`);
    }
  }
  return {
    ...terminal,
    type,
    ask,
    /** The shell's id, and that of a background job which ignores every polite signal. */
    startJob: async () => (await ask('$$ $!', "(trap '' HUP TERM; exec sleep 1000) & ")).split(' ').map(Number),
    async ending() {
      for (let ending; ;) if ((ending = await read())) return ending;
    },
  };
}

const living = async (pids: number[]) => (await Promise.all(pids.map(readStartTime))).filter(Boolean);

it('gives its owner alone a shell, keeps the output, and leaves no process after any kind of end', async () => {
  const bench = await startBench({
    files: { ...greeter, '.env': 'DATABASE_PASSWORD=correct-horse-battery\n' },
    env: { ...env, MY_TOKEN: 'staple-in-the-shell', npm_config_prefix: '/elsewhere' },
  });
  const { client, project, home } = bench;
  const { call } = client;
  const { id: projectId } = await call('projects.open', { path: project.root });
  const shell = await openShell(client, projectId);
  const terminalId = shell.id;

  expect(await shell.ask('$PWD|$TERM|$MY_TOKEN|$npm_config_prefix|$FORGEPILOT_MODEL')).toBe(
    `${project.root}|xterm-256color|staple-in-the-shell||`,
  );
  await call('terminals.resize', { terminalId, columns: 132, rows: 43 });
  expect(await shell.ask('$(stty size)')).toBe('43 132');
  await shell.ask('$(cut -d= -f2 .env) 你好');
  const { text } = await call('terminals.tail', { terminalId });
  expect(text).toContain('你好');
  expect(text).not.toMatch(/correct-horse|staple-in|\r/);

  const strangers = [{ FORGEPILOT_USER: 'bob' }, { FORGEPILOT_TENANT: 'other' }, { FORGEPILOT_ROLE: 'viewer' }];
  for (const identity of strangers) {
    const stranger = await connectClient(bench, identity);
    const code = identity.FORGEPILOT_ROLE ? 'TOOL_NOT_ALLOWED' : 'INVALID_INPUT';
    expect((await stranger.call('terminals.list', {})).terminals).toEqual([]);
    await expect(stranger.call('terminals.read', { terminalId, offset: 0 })).rejects.toMatchObject({ code });
    await expect(stranger.call('terminals.write', { terminalId, keystrokes: 'hunter2' })).rejects.toMatchObject({
      code,
    });
    if (identity.FORGEPILOT_ROLE) await expect(openShell(stranger, projectId)).rejects.toMatchObject({ code });
  }
  const audited = textOfAllFiles(path.join(home, 'audit'));
  expect(audited).toMatch(/"terminals\.open".*"allow"/);
  expect(audited).not.toMatch(/hunter2|printf/);

  // Of two windows, only the one in use answers a query.
  const second = await connectClient(bench);
  await shell.type('answers=');
  await second.call('terminals.write', { terminalId, keystrokes: 'second', kind: 'answer' });
  await call('terminals.write', { terminalId, keystrokes: 'first', kind: 'answer' });
  expect(await shell.ask('$answers', '; ')).toBe('first');

  const ofExited = await shell.startJob();
  await shell.type('seq 100000; exit 3\r');
  expect(await shell.ending()).toMatchObject({ cause: 'exited', exitCode: 3 });
  expect(await living(ofExited)).toEqual([]);
  const file = path.join(project.scratch, 'saved.log');
  expect(await bench.json(['terminals', 'save', terminalId.slice(0, 8), file])).toMatchObject({ complete: true });
  const numbers = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join('');
  expect(fs.readFileSync(file, 'utf8').includes(numbers)).toBe(true);
  expect((await bench.run(['terminals', 'show', terminalId, '-n', '3'])).stdout).toMatch(/^\[Earlier.*\n100000\n/s);
  expect(fs.statSync(path.join(home, 'terminals', terminalId)).mode & 0o777).toBe(0o700);

  await call('settings.update', { changes: { terminalShell: 'no-such-shell', terminalKeepOutput: 'on' } });
  await expect(openShell(client, projectId)).rejects.toMatchObject({ code: 'PROCESS_START_FAILED' });
  await call('terminals.close', { terminalId });
  expect((await call('terminals.list', {})).terminals).toEqual([]);
  expect((await call('terminals.tail', { terminalId })).text).toContain('100000');
  await call('terminals.close', { terminalId });
  expect(fs.readdirSync(path.join(home, 'terminals'))).toEqual([]);
  await call('settings.update', { changes: { terminalShell: '' } });

  const killed = await openShell(client, projectId);
  const ofKilled = await killed.startJob();
  expect((await call('terminals.kill', { terminalId: killed.id })).ending).toMatchObject({ cause: 'killed' });
  expect(await living(ofKilled)).toEqual([]);

  const crashed = await openShell(client, projectId);
  const ofCrashed = await crashed.startJob();
  process.kill(await client.workerPid('exec', 'terminals'), 'SIGKILL');
  expect(await crashed.ending()).toMatchObject({ cause: 'lost' });
  expect(await living(ofCrashed)).toEqual([]);

  const ofStopped = await (await openShell(client, projectId)).startJob();
  // Another build, or the desktop app, takes the broker's place only with consent.
  const displace = async (mayEndShells?: () => Promise<boolean>) => {
    const running = (await findBroker(home))!;
    await displaceBroker(running, running.info.build, mayEndShells);
  };
  await expect(displace()).rejects.toThrow('Terminals are running');
  await expect(displace(() => Promise.resolve(false))).rejects.toMatchObject({ context: { runsShells: true } });
  expect(await living(ofStopped)).toHaveLength(2);
  await displace(() => Promise.resolve(true));
  expect(await living(ofStopped)).toEqual([]);
  expect((await bench.json(['terminals'])).terminals).toMatchObject([
    { name: 'sh', ending: { cause: 'killed' } },
    { name: 'sh 2', ending: { cause: 'lost' } },
    { name: 'sh 3', ending: { cause: 'stopped' } },
  ]);
});

it("opens shells in a task's worktree, also from the command line, and ends them before it is reused", async () => {
  const bench = await startBench({
    env,
    script: {
      planner: [plans(['greet.js'])],
      coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')],
    },
  });
  const { client, project } = bench;
  const { id: taskId, projectId, worktree } = await client.runTask();
  const [inside, outside] = [await openShell(client, projectId, taskId), await openShell(client, projectId)];
  expect(await inside.ask('$PWD $(grep -c Hello greet.js)')).toBe(`${worktree} 1`);
  const processes = await inside.startJob();
  expect(await client.call('terminals.agentCommands', { projectId })).toContainEqual(
    expect.objectContaining({ taskId, command: expect.stringContaining('npm'), progress: 'passed', exitCode: 0 }),
  );

  const cli = spawn(process.execPath, [cliPath, 'terminals', 'shell', taskId], {
    cwd: project.root,
    env: JSON.parse(JSON.stringify(bench.env)),
  });
  onTestFinished(() => cli.kill());
  const exited = new Promise((resolve) => cli.onExit(({ exitCode }) => resolve(exitCode)));
  const answered = Promise.withResolvers<void>();
  let shown = '';
  cli.onData((text) => (shown += text).includes('greets=1') && answered.resolve());
  cli.write('echo greets=$(grep -c Hello greet.js)\n');
  await answered.promise;

  await client.call('tasks.apply', { taskId });
  expect(await living(processes)).toEqual([]);
  expect(await inside.ending()).toMatchObject({ cause: 'worktreeClosed' });
  expect(await exited).toBe(1);
  expect(await outside.ask('$(grep -c Hello greet.js)')).toBe('1');
  await expect(openShell(client, projectId, taskId)).rejects.toMatchObject({ code: 'INVALID_TASK_STATE' });
});

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, edits, plans, says, stall, type Step } from '../support/model-server';
import { tempFolder } from '../support/project';
import { handlesOf, liveMb, memoryMb, processesNaming } from './endurance/holdings';

const TASKS = Number(process.env.BENCH_TASKS ?? 200);
const LOOKS = 8;
/** Compiled code and bounded caches still grow by about this much once every path has run. */
const MAX_GROWTH_MB = 3;
/** For work that follows a task in the background, such as measuring the slots. */
const SETTLE_MS = 5000;

const endings = ['apply', 'reject the plan', 'roll back', 'cancel', 'discard'] as const;
/** It has no divisor in common with the number of endings, so each of them meets a job. */
const JOB_EVERY = 7;

const files = {
  'package.json': JSON.stringify({ name: 'counter', scripts: { test: 'node check.js' } }),
  'count.js': 'exports.counts = [\n  // more\n];\n',
  'check.js': `require('fs').writeFileSync(require('os').tmpdir() + '/' + process.pid, 'left behind');
    require('assert').ok(require('./count').counts.length > 0);`,
  'server.js': "require('http').createServer((_, reply) => reply.end('pong')).listen(4100, 'localhost')",
};

test('tasks in a row leave nothing behind', { timeout: 3_600_000 }, async () => {
  const next: Record<'planner' | 'coder', Step[]> = { planner: [], coder: [] };
  const taken = (role: keyof typeof next): Step[] =>
    Array<Step>(TASKS * 10).fill((request: never) => {
      const step = next[role].shift()!;
      return typeof step === 'function' ? step(request) : step;
    });
  const temporary = tempFolder(onTestFinished);
  const probe = new URL('endurance/heap-probe.js', import.meta.url);
  const { client, home, model, project } = await startBench({
    files,
    script: { planner: taken('planner'), coder: taken('coder') },
    env: { TMPDIR: temporary },
    brokerEnv: { NODE_OPTIONS: `--import=${probe.href}`, BENCH_SNAPSHOTS: process.env.BENCH_SNAPSHOTS },
  });
  const { call } = client;

  async function runTask(number: number): Promise<void> {
    const ending = endings[number % endings.length]!;
    const hasJob = number % JOB_EVERY === 0;
    const held = stall();
    const plan = plans(['count.js'], ['node server.js']);
    next.planner = [plan];
    next.coder = [
      ...(hasJob ? [calls('run_command', { program: 'node', args: ['server.js'], background: true, port: 4100 })] : []),
      calls('search_text', { query: 'counts' }),
      edits('count.js', '  // more', `  ${number},\n  // more`),
      ending === 'cancel' ? held.step : says('Done.'),
    ];
    const taskId = await client.create({ goal: `Count to ${number}`, approvePlan: ending !== 'reject the plan' });
    if (ending === 'reject the plan') {
      expect((await client.settled(taskId)).status).toBe('awaitingPlanApproval');
      next.planner = [plan];
      await call('tasks.reject', { taskId, message: 'Think again.' });
      expect((await client.settled(taskId)).status).toBe('awaitingPlanApproval');
      return void (await call('tasks.cancel', { taskId }));
    }
    if (ending === 'cancel') {
      await held.reached;
      expect(await call('sandbox.jobs', {})).toHaveLength(hasJob ? 1 : 0);
      return void (await call('tasks.cancel', { taskId }));
    }
    const task = await client.settled(taskId);
    expect(task).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
    if (ending !== 'discard') await call('tasks.apply', { taskId });
    if (ending !== 'apply') await call('tasks.rollback', { taskId });
    expect(project.read('count.js').includes(` ${number},`)).toBe(ending === 'apply');
  }

  async function look(tasks: number) {
    await sleep(SETTLE_MS);
    const { workers } = await call('system.status', {});
    const lasting = [{ kind: 'broker', pid: client.brokerPid }, ...workers.filter(({ taskId }) => taskId === null)];
    const strays = [project.scratch, temporary]
      .flatMap(processesNaming)
      .filter((stray) => !lasting.some(({ pid }) => pid === stray.pid));
    const leftovers = fs.readdirSync(temporary);
    expect.soft({ strays, leftovers }).toEqual({ strays: [], leftovers: [] });
    const rows = [];
    for (const { kind, pid } of lasting) {
      const memory = { residentMb: memoryMb(pid, 'VmRSS'), peakMb: memoryMb(pid, 'VmHWM') };
      rows.push({ tasks, kind, ...memory, liveMb: await liveMb(pid, home), ...handlesOf(pid) });
    }
    console.table(rows);
    console.log(`${strays.length} other processes, ${leftovers.length} temporary files`);
    return rows;
  }

  const looks = [];
  for (let number = 1; number <= TASKS; number++) {
    await runTask(number);
    model.requests.length = 0;
    if (number % Math.ceil(TASKS / LOOKS) === 0 || number === TASKS) looks.push(await look(number));
  }

  const slots = (await call('worktrees.list', {})).map(({ state }) => state);
  const stored = fs.readdirSync(home, { recursive: true, encoding: 'utf8' });
  console.log(`Worktrees: ${slots.join(', ')}. Load ${os.loadavg()[1]!.toFixed(1)}`);
  expect.soft(stored.filter((file) => /\.(tmp|lock)$/.test(file) && path.basename(file) !== 'broker.lock')).toEqual([]);
  expect.soft(slots.filter((state) => state === 'free').length, 'free slots').toBeLessThanOrEqual(2);
  for (const last of looks.at(-1)!) {
    const first = looks[0]!.find(({ kind }) => kind === last.kind)!;
    expect.soft(last.liveMb - first.liveMb, `${last.kind}: growth`).toBeLessThan(MAX_GROWTH_MB);
    for (const held of ['descriptors', 'ports', 'watches'] as const)
      expect.soft(last[held], `${last.kind}: ${held}`).toBeLessThanOrEqual(first[held]);
  }
});

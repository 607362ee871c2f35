import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning, isWorking } from '@shared/domain/task-status';
import { findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { expect, test } from '../../e2e/window';
import { calls, plans, type ModelRequest, type ScriptedReply, type Step } from '../../support/model-server';
import { memoryMb } from '../endurance/holdings';

const repository = process.env.BENCH_REPOSITORY!;
const TASKS = 5;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const targets = { brokerMb: 150, answerMs: 1000 };
const QUERIES = ['return', 'static', 'error', 'const', 'Copyright'];
const PROSE = 'This **part** of `the code` needs a closer look before it changes. '.repeat(30);

const git = (...args: string[]): string =>
  execFileSync('git', args, { cwd: repository, encoding: 'utf8', maxBuffer: Infinity });

function summary(times: number[]) {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share: number): number => Math.round(sorted[Math.ceil(share * sorted.length) - 1]!);
  return { samples: times.length, median: at(0.5), p95: at(0.95), worst: at(1) };
}

/** Answers each task, which its goal names, with the next of its own replies. */
function byTask(replies: ScriptedReply[][]): Step[] {
  const answer = ({ body }: ModelRequest): ScriptedReply =>
    replies[Number(/Stress (\d)/.exec(JSON.stringify(body.messages))![1])]!.shift()!;
  return replies.flat().map(() => answer);
}

test('five tasks, an index and a flooding terminal at once', async ({ openWindow, defer }) => {
  const sources = git('ls-files', '-z')
    .split('\0')
    .filter((file) => /^\w[\w/-]*\.(c|ts|js|py|rs|go|java)$/.test(file));
  const files = Array.from({ length: TASKS }, (_, task) => sources[Math.floor((sources.length * task) / TASKS)]!);
  const research = (file: string): ScriptedReply[] =>
    Array.from({ length: ROUNDS }, (_, round) => [
      { ...calls('search_text', { query: QUERIES[round % QUERIES.length] }), text: PROSE },
      calls('read_file', { path: sources[(sources.indexOf(file) + round) % sources.length] }),
    ]).flat();
  function edit(file: string): ScriptedReply[] {
    const content = git('show', `HEAD:${file}`);
    const oldText = content.split('\n').find((line) => line && content.split(line).length === 2)!;
    return [
      calls('read_file', { path: file }),
      calls('edit_file', { path: file, oldText, newText: `${oldText}\nedited` }),
    ];
  }
  // Deferred first, so that it runs once the data folder has gone with its worktrees.
  defer(() => void git('worktree', 'prune'));
  const app = await openWindow({
    env: { SHELL: '/bin/sh', ENV: undefined, PS1: 'ready> ' },
    script: {
      planner: byTask(files.map((file) => [...research(file), plans([file])])),
      coder: byTask(files.map((file) => [...edit(file), ...research(file), { text: 'Done.' }])),
    },
  });
  const { page } = app;
  const { peer, info } = (await findBroker(app.home))!;
  defer(() => peer.close());
  const { call } = peer;
  await call('session.begin', { caller: callerFromEnvironment(app.env) });
  const idleMb = memoryMb(info.pid, 'VmRSS');
  const { id: projectId } = await call('projects.open', { path: repository });
  await call('projects.trust', { projectId, level: 'commands' });
  await call('settings.update', { changes: { maxRunningTasks: TASKS } });

  await app.openFolder(repository);
  await page.getByRole('link', { name: 'Terminal', exact: true }).click();
  const screen = page.locator('.xterm-rows');
  await expect(screen).toContainText('ready>');
  await page.keyboard.type('yes "ok compiled module, and here is a line of its output"\n');
  await expect(screen).toContainText(/output.*output.*output/);
  const terminal = new URL(page.url()).hash;

  const startedAt = performance.now();
  const ids: string[] = [];
  for (let task = 0; task < TASKS; task++) {
    const request = { projectId, goal: `Stress ${task}`, approvePlan: true, checks: ['node --version'] };
    ids.push((await call('tasks.create', request)).id);
  }
  defer(() => {
    for (const ref of git('for-each-ref', '--format=%(refname)', ...ids.map((id) => `refs/forgepilot/${id}`)).match(
      /.+/g,
    ) ?? [])
      git('update-ref', '-d', ref);
  });

  /** In the page, from a change of address until the frame after the one in which `shown` is there. */
  const timeOpening = (address: string, shown: string): Promise<number> =>
    page.evaluate(
      async ([hash, selector]) => {
        const askedAt = performance.now();
        location.hash = hash;
        while (!document.querySelector(selector)?.checkVisibility()) await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        return performance.now() - askedAt;
      },
      [address, shown] as const,
    );

  const times: Record<string, number[]> = {
    'Open the tasks': [],
    'Open a task': [],
    'Open the terminal': [],
    Broker: [],
  };
  const pinger = setInterval(() => {
    const askedAt = performance.now();
    void call('system.status', {}).then(() => times.Broker!.push(performance.now() - askedAt));
  }, 100);
  defer(() => clearInterval(pinger));
  let indexingRounds = 0;
  let mostAtOnce = 0;
  for (let round = 0; ; round++) {
    const { tasks } = await call('tasks.list', { projectId });
    const working = tasks.filter(({ status }) => isWorking(status)).length;
    if (!tasks.some(({ status }) => isRunning(status))) break;
    const { state } = await call('index.status', { projectId });
    if (state !== 'ready') indexingRounds++;
    mostAtOnce = Math.max(mostAtOnce, working);
    const task = `#/tasks/${ids[round % TASKS]}`;
    times['Open the tasks']!.push(await timeOpening('#/tasks', `a.board-columns[href="${task}"]`));
    times['Open a task']!.push(await timeOpening(task, '[role=log] [data-kind]'));
    times['Open the terminal']!.push(await timeOpening(terminal, '.xterm-rows span'));
    await sleep(3000);
  }
  clearInterval(pinger);
  const seconds = Math.round((performance.now() - startedAt) / 1000);

  const peakMb = memoryMb(info.pid, 'VmHWM');
  const figures = Object.entries(times).map(([figure, own]) => ({ figure, ...summary(own) }));
  console.table(figures);
  console.log(
    `${seconds} s, ${indexingRounds} of ${times['Open a task']!.length} rounds while indexing, ` +
      `load ${os.loadavg()[0]!.toFixed(1)}. The broker: ${idleMb} MB before, ${peakMb} MB at its peak`,
  );
  // The flood has lasted to the end.
  await expect(screen).not.toContainText('ready>');
  await screen.click({ force: true });
  await page.keyboard.press('Control+c');
  await expect(screen).toContainText('ready>');
  for (const taskId of ids)
    expect
      .soft(await call('tasks.get', { taskId }))
      .toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect.soft(fs.readFileSync(path.join(app.home, 'logs/broker.log'), 'utf8').match(/\w+\.(hung|crash)/g)).toBeNull();
  expect.soft(mostAtOnce).toBe(TASKS);
  expect.soft(peakMb).toBeLessThan(targets.brokerMb);
  for (const { figure, p95 } of figures) expect.soft(p95, figure).toBeLessThan(targets.answerMs);
  for (const taskId of ids) await call('tasks.rollback', { taskId });
});

import { execFile } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, plans, says, type Step } from '../support/model-server';
import { textIndexed } from './search/measure';

const repository = process.env.BENCH_REPOSITORY!;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const LARGE_CAP_MB = 1_000_000;

const median = (times: number[]) => times.toSorted((one, other) => one - other)[Math.floor(times.length / 2)]!;

test('worktrees, and a three-file change, against plain git', async () => {
  const times: Record<string, number[]> = {};
  async function time(name: string, work: () => Promise<unknown>) {
    const start = performance.now();
    await work();
    (times[name] ??= []).push(performance.now() - start);
  }

  const planner: Step[] = [];
  const coder: Step[] = [];
  const queued = (steps: Step[]) =>
    Array<Step>(100).fill((request: never) => {
      const step = steps.shift()!;
      return typeof step === 'function' ? step(request) : step;
    });
  const { client, project } = await startBench({ script: { planner: queued(planner), coder: queued(coder) } });
  const git = async (...args: string[]) =>
    (await promisify(execFile)('git', args, { cwd: repository, env: project.env, maxBuffer: Infinity })).stdout;
  expect(await git('status', '--porcelain'), 'The repository must have no uncommitted work.').toBe('');

  const tracked = (await git('ls-files', '-z')).split('\0');
  const sources = tracked.filter((file) => /^\w[\w/-]*\.(c|ts|js|py|rs|go|java)$/.test(file));
  const files = [0.25, 0.5, 0.75].map((share) => sources[Math.floor(sources.length * share)]!);
  const contents = await Promise.all(files.map((file) => git('show', `HEAD:${file}`)));
  const fileEdits = files.map((file, at) => {
    const content = contents[at]!;
    const oldText = content.split('\n').find((line) => line && content.split(line).length === 2)!;
    return calls('edit_file', { path: file, oldText, newText: `${oldText}\nedited` });
  });

  const { id: projectId } = await client.call('projects.open', { path: repository });
  await client.call('projects.trust', { projectId, level: 'write' });
  // Git's own commands have the machine to themselves too.
  await textIndexed(client, projectId);
  await client.call('index.pause', { projectId });
  const setCap = (worktreeCapMb: number) => client.call('settings.update', { changes: { worktreeCapMb } });
  const states = async () => (await client.call('worktrees.list', {})).map(({ state }) => state);
  const slotIsFree = () => expect.poll(states, { timeout: 300_000 }).toEqual(['free']);

  async function runTask(slot: 'cold' | 'prepared' | 'reused') {
    const edited = Promise.withResolvers<void>();
    planner.push(plans(files));
    // The model is asked again as soon as its first edit is on disk.
    coder.push(fileEdits[0]!, () => (edited.resolve(), fileEdits[1]!), fileEdits[2]!, says('Done.'));
    // With a cap of 0, nothing is prepared while the task plans.
    await setCap(slot === 'prepared' ? LARGE_CAP_MB : 0);
    const { id: taskId } = await client.call('tasks.create', { projectId, goal: 'Edit three files' });
    expect((await client.settled(taskId)).status).toBe('awaitingPlanApproval');
    await setCap(LARGE_CAP_MB);
    if (slot !== 'cold') await slotIsFree();

    await time(`first edit, ${slot}`, () => client.call('tasks.approve', { taskId }).then(() => edited.promise));
    expect((await client.settled(taskId)).changes).toHaveLength(files.length);
    await time('git status', () => git('status'));
    await time('show', async () => {
      await client.call('tasks.diff', { taskId });
      for (const file of files) await client.call('tasks.fileSides', { taskId, path: file });
    });
    await time('apply', () => client.call('tasks.apply', { taskId }));
    await slotIsFree();
    await time('roll back', () => client.call('tasks.rollback', { taskId }));
    await slotIsFree();
    expect(await git('status', '--porcelain')).toBe('');
    await time('git status', () => git('status'));
    for (const ref of (await git('for-each-ref', '--format=%(refname)', `refs/forgepilot/${taskId}`)).match(/.+/g)!) {
      await git('update-ref', '-d', ref);
    }
  }

  // They are removed last, because ext4 is slow to create files where many have just been deleted.
  const plain = Array.from({ length: ROUNDS }, (_, round) => path.join(project.scratch, `plain-${round}`));
  await runTask('cold');
  for (const folder of plain) {
    await runTask('prepared');
    await runTask('reused');
    await time('git worktree add', () => git('worktree', 'add', '--quiet', '--detach', folder));
  }
  await Promise.all(plain.map((folder) => git('worktree', 'remove', '--force', folder)));

  const figures: [name: string, baseline?: string, target?: number][] = [
    ['git worktree add'],
    ['first edit, cold', 'git worktree add'],
    ['first edit, prepared', 'git worktree add', 0.25],
    ['first edit, reused', 'git worktree add', 0.25],
    ['git status'],
    ['show', 'git status', 4],
    ['apply', 'git status', 4],
    ['roll back', 'git status', 4],
  ];
  const rows = figures.map(([name, baseline, target]) => {
    const own = times[name]!;
    const ratio = baseline ? median(own) / median(times[baseline]!) : null;
    return {
      figure: name,
      'median ms': Math.round(median(own)),
      range: `${Math.round(Math.min(...own))}-${Math.round(Math.max(...own))}`,
      ratio: ratio ? Number(ratio.toFixed(2)) : '',
      target: target ?? '',
      result: target ? (ratio! <= target ? 'met' : 'MISSED') : '',
    };
  });
  console.log(`${tracked.length - 1} files, ${os.availableParallelism()} cores, load ${os.loadavg()[0]!.toFixed(1)}`);
  console.table(rows);
  expect(rows.filter(({ result }) => result === 'MISSED').map(({ figure }) => figure)).toEqual([]);
});

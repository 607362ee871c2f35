// One task from its request to its rollback, with its processes killed along the way.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '@shared/domain/task-status';
import { expect } from 'vitest';
import { connectClient, startBench } from '../../support/client';
import * as scenario from './scenario';

export interface Kill {
  phase: 'edit' | 'check' | 'apply' | 'rollback';
  victim: string;
  /** Whether the user's files were half-written at that moment. */
  midWrite: boolean;
}

/** About as many as the file system reports during one apply or rollback. */
const FILE_EVENTS = 100;

/** Whole numbers below a limit, the same for the same seed. */
function dice(seed: number) {
  let throws = 0;
  return (limit: number) => createHash('sha256').update(`${seed}:${throws++}`).digest().readUInt32BE() % limit;
}

/** Kills up to `killsPerPhase` times in each phase, and adds each kill to `kills` as it is made. */
export async function runRound(seed: number, killsPerPhase: number, kills: Kill[]) {
  const below = dice(seed);
  const bench = await startBench({ files: scenario.files, script: scenario.script });
  const { project } = bench;
  let { client } = bench;
  scenario.leaveUncommittedWork(project);
  const gitState = scenario.readGitState(project);
  const original = scenario.readContents(project);
  const taskId = await client.create();
  const getTask = () => client.call('tasks.get', { taskId });

  /** Chooses among this broker and its workers. `broker+exec` kills both at once, as a closed terminal may. */
  async function chooseVictim(weighted: string[]) {
    const { broker, workers } = await client.call('system.status', {});
    const pidsOf = (kind: string) =>
      kind === 'broker' ? [broker.pid] : workers.filter((worker) => worker.kind === kind).map(({ pid }) => pid);
    const alive = weighted.filter((victim) => victim.split('+').every((kind) => pidsOf(kind).length > 0));
    const victim = alive[below(alive.length)];
    return { victim, pids: victim.split('+').flatMap(pidsOf) };
  }

  function kill(phase: Kill['phase'], { victim, pids }, isMidWrite = () => false) {
    try {
      for (const pid of pids) process.kill(pid, 'SIGKILL');
      kills.push({ phase, victim, midWrite: isMidWrite() });
    } catch (error) {
      // A worker that has just exited by itself is no kill.
      if (error.code !== 'ESRCH') throw error;
    }
  }

  async function restartIfKilled({ victim }) {
    if (!victim.startsWith('broker')) return;
    await client.peer.closed;
    expect(await bench.json(['show', taskId])).toMatchObject({ exit: 0 });
    client = await connectClient(bench);
  }

  /** The task once it runs and `holds`, or waits for its patch to be approved. It is resumed whenever it stops short. */
  async function reach(holds: Parameters<typeof client.until>[1]) {
    for (let resumes = 0; ;) {
      const task = await client.until(taskId, (now) => !isRunning(now.status) || holds(now));
      if (isRunning(task.status) || task.status === 'awaitingPatchApproval') return task;
      // A deletion always asks.
      if (task.status === 'awaitingToolApproval') await client.call('tasks.approve', { taskId });
      else {
        expect(resumes++, `${task.status}: ${JSON.stringify(task.error ?? task.waitingFor)}`).toBeLessThan(2);
        await client.call('tasks.resume', { taskId });
      }
    }
  }

  async function killWhileRunning(phase: 'edit' | 'check') {
    const statuses = phase === 'edit' ? ['approved', 'executing'] : ['validating'];
    const later = phase === 'edit' ? ['validating', 'reviewing'] : ['reviewing'];
    const { sequence } = await reach(({ status }) => [...statuses, ...later].includes(status));
    const target = sequence + (phase === 'edit' ? below(60 / killsPerPhase) : 0);
    await reach((task) => task.sequence >= target || later.includes(task.status));
    await sleep(below(phase === 'edit' ? 60 : 400));
    const choice = await chooseVictim(['broker', 'broker+exec', 'agent', 'exec', 'exec', 'indexer']);
    if (!statuses.includes((await getTask()).status)) return;
    kill(phase, choice);
    await restartIfKilled(choice);
    expect(scenario.readContents(project)).toEqual(original);
  }

  /** Asks for the write until it is made. After each attempt the files are all old or all new, as the status says. */
  async function write(phase: 'apply' | 'rollback', done: string, change: typeof scenario.withChange) {
    scenario.editByHand(project, `Written by hand before the ${phase}.`);
    const before = scenario.readContents(project);
    const after = change(before);
    const request = () => client.call(`tasks.${phase}`, { taskId });
    const isMidWrite = () => {
      const edited = Object.keys(before).filter((file) => file in after && before[file] !== after[file]);
      return new Set(edited.map((file) => project.read(file) === before[file])).size > 1;
    };

    for (let attempt = 0; attempt <= killsPerPhase; attempt++) {
      if (attempt === killsPerPhase) await request();
      else {
        // Starts the shared exec worker, so that it can be chosen.
        await client.call('tasks.diff', { taskId });
        const choice = await chooseVictim(['broker', 'broker+exec', 'broker+exec', 'exec', 'exec', 'indexer']);
        const moment = Promise.withResolvers<void>();
        let eventsLeft = below(FILE_EVENTS);
        const watcher = fs.watch(project.path('src'), () => eventsLeft-- === 0 && moment.resolve());
        // One in three goes by the clock, to land in the merge and the journal too.
        if (below(3) === 0) void sleep(below(300)).then(moment.resolve);
        const answered = request().then(
          () => 'answered',
          () => 'answered',
        );
        const isOver = await Promise.race([moment.promise, answered]);
        watcher.close();
        if (!isOver) kill(phase, choice, isMidWrite);
        await answered;
        if (!isOver) await restartIfKilled(choice);
      }
      const { status } = await getTask();
      expect(scenario.readContents(project), `${phase}, ${status}`).toEqual(status === done ? after : before);
      if (status === done) break;
    }
    expect((await getTask()).status).toBe(done);
  }

  for (const phase of ['edit', 'check'] as const) {
    for (let count = 0; count < killsPerPhase; count++) await killWhileRunning(phase);
  }
  expect(await reach(() => false)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
  expect(scenario.readContents(project)).toEqual(original);
  await write('apply', 'completed', scenario.withChange);
  await write('rollback', 'rolledBack', scenario.withoutChange);

  // The project's cache is the one place where a command's writes outlast the worktree.
  const marks = path.join(bench.home, 'projects', (await getTask()).projectId, 'cache', 'xdg', 'marks');
  const marked = fs.existsSync(marks) ? fs.readFileSync(marks, 'utf8').split('\n').filter(Boolean) : [];
  expect(marked, 'the commands that ran').toEqual([...new Set(marked)]);
  const events = await client.events(taskId);
  const ran = events.filter(({ type, command }) => type === 'command-started' && command.includes('mark.js'));
  const passed = ran.filter(({ runId }) => events.some((event) => event.runId === runId && event.passed));
  expect(marked).toEqual(expect.arrayContaining(passed.map(({ command }) => command.split(' ').at(-1))));
  expect(new Set(ran.map(({ command }) => command)).size, 'the commands that were started').toBe(ran.length);
  expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, index) => index + 1));
  expect(scenario.readGitState(project)).toEqual(gitState);
}

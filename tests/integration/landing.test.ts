import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, endlessScript, startBench } from '../support/client';
import { describeFolder, numberedLines } from '../support/exec-task';
import { edits, plans, says, type ScriptedReply } from '../support/model-server';
import type { Files } from '../support/project';

const line = (number: number, content: string) => edits('notes.txt', `line ${number};`, content);
const notes = { 'notes.txt': numberedLines() };

/** A bench with one ready task for each entry of `work`. */
async function withReadyTasks(files: Files, work: { edits: ScriptedReply[]; checks?: string[] }[], git = true) {
  const coder = work.flatMap(({ edits }) => [...edits, says('Done.')]);
  const bench = await startBench({ files, git, script: { planner: work.map(() => plans(['*.txt'])), coder } });
  const ids: string[] = [];
  for (const { checks } of work) ids.push((await bench.client.runTask({ checks })).id);
  return {
    ...bench,
    ids,
    statuses: async () => (await bench.json(['tasks'])).tasks.map(({ status }) => status),
    worktreeCount: () => bench.project.git('worktree', 'list').trim().split('\n').length - 1,
    sql: (statements: string) => new Database(path.join(bench.home, 'forgepilot.db')).exec(statements).close(),
  };
}

/** These start the broker several times, which took all of the usual limit on a busy machine. */
const RESTARTS_TIMEOUT_MS = 240_000;

const bothReady = ['awaitingPatchApproval', 'awaitingPatchApproval'];

test('the accepted parts are checked together on the present files, applied, and rolled back alone', async () => {
  const show = "console.log(require('fs').readFileSync('notes.txt', 'utf8').match(/^[A-Z]+$/gm).join())";
  const files = { ...notes, 'show.js': show };
  const { client, json, run, project, ids, worktreeCount } = await withReadyTasks(files, [
    { edits: [line(3, 'FIRST'), line(20, 'REJECTED')], checks: ['node show.js'] },
    { edits: [line(30, 'SECOND')], checks: ['node show.js', 'node --version'] },
  ]);
  const { changes } = await client.call('tasks.get', { taskId: ids[0]! });
  await client.call('tasks.choose', { taskId: ids[0]!, excluded: { files: [], hunks: [changes[0]!.hunks[1]!.id] } });
  await client.call('worktrees.setup', { projectId: (await json(['show', ids[0]!])).projectId, command: 'git status' });
  project.write('notes.txt', numberedLines({ 12: 'MINE' }));

  const landing = await json(['land', ...ids.map((id) => id.slice(0, 8))]);
  expect(landing).toMatchObject({
    exit: 0,
    status: 'applied',
    stale: false,
    applied: ['notes.txt'],
    setup: { command: 'git status', state: 'passed' },
    checks: [
      { command: 'node show.js', state: 'passed' },
      { command: 'node --version', state: 'passed' },
    ],
  });
  expect((await run(['landings', 'output', landing.id])).stdout).toContain('$ node show.js\nFIRST,MINE,SECOND\n');
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'FIRST', 12: 'MINE', 30: 'SECOND' }));
  expect(await client.events(ids[1]!)).toContainEqual(expect.objectContaining({ landingId: landing.id }));
  expect(worktreeCount()).toBe(0);
  await expect(client.call('landing.apply', { landingId: landing.id })).rejects.toThrow('This landing is applied');

  await client.call('tasks.rollback', { taskId: ids[0]! });
  expect(project.read('notes.txt')).toBe(numberedLines({ 12: 'MINE', 30: 'SECOND' }));
});

test('a conflict, a check that fails only on the combination and a refused request write nothing', async () => {
  const alone = "if (/FIRST[^]*SECOND/.test(require('fs').readFileSync('notes.txt'))) throw 'Both are there.';";
  const bench = await withReadyTasks({ ...notes, 'alone.js': alone }, [
    { edits: [line(3, 'FIRST')], checks: ['node alone.js', 'node --version'] },
    { edits: [line(30, 'SECOND')] },
    { edits: [line(3, 'THIRD')] },
  ]);
  const { client, json, run, project, sql } = bench;
  const [first, second, third] = bench.ids as [string, string, string];

  expect(await json(['land', first, third])).toMatchObject({
    exit: 1,
    status: 'failed',
    conflicts: [{ taskId: third, path: 'notes.txt', otherTaskIds: [first] }],
    error: { code: 'PATCH_CONFLICT', message: expect.stringMatching(`${third.slice(0, 8)}.*${first.slice(0, 8)}`) },
  });
  const failed = await run(['land', first, second]);
  expect(failed).toMatchObject({ exit: 1, stdout: expect.stringMatching(/✗ node alone.js[^]*✓ node[^]*Both are/) });
  const { landings } = await client.call('landing.list', {});
  await expect(client.call('landing.apply', { landingId: landings[0]!.id })).rejects.toThrow('This landing is failed');

  const refusal = (taskIds: string[], caller = client) =>
    caller.call('landing.start', { taskIds, apply: true }).catch(({ code, message }) => `${code} ${message}`);
  expect((await run(['land', first])).exit).toBe(2);
  expect(await refusal([first, first.slice(0, 8)])).toContain('named twice');
  expect(await refusal([first, second], await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' }))).toContain('viewer');
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  expect(await refusal([first, second], stranger)).toContain('TASK_NOT_FOUND');
  expect(await stranger.call('landing.list', {})).toEqual({ landings: [] });
  sql("UPDATE projects SET trust = 'write'");
  expect(await refusal([first, second])).toContain('not trusted to run commands');
  sql("UPDATE projects SET trust = 'read-only'");
  expect(await refusal([second, third])).toContain('is read-only');
  await client.call('tasks.cancel', { taskId: third });
  expect(await refusal([second, third])).toContain('is cancelled');
  sql(`UPDATE tasks SET options = json_set(options, '$.inPlace', json('true')) WHERE id = '${second}'`);
  expect(await refusal([first, second])).toContain('works in place');

  expect(project.git('status', '--porcelain')).toBe('');
  expect(bench.worktreeCount()).toBe(3);
});

test('a trial holds only for the changes that it merged, in a folder without git too', async () => {
  const work = [
    { edits: [line(3, 'FIRST'), line(20, 'MORE')], checks: ['node --version'] },
    { edits: [line(30, 'SECOND')] },
  ];
  const { client, json, project, ids } = await withReadyTasks(notes, work, false);
  const { id: landingId, ...trial } = await json(['land', ...ids, '--no-apply']);
  expect(trial).toMatchObject({ exit: 0, status: 'ready', applied: null });
  const { changes, worktree } = await client.call('tasks.get', { taskId: ids[0]! });
  const reject = (hunks: string[]) => client.call('tasks.choose', { taskId: ids[0]!, excluded: { files: [], hunks } });
  const apply = () => client.call('landing.apply', { landingId });

  await reject([changes[0]!.hunks[1]!.id]);
  expect((await client.call('landing.get', { landingId })).status).toBe('outdated');
  await expect(apply()).rejects.toThrow('has changed since the trial');
  await reject([]);
  expect(await client.call('landing.get', { landingId })).toMatchObject({ status: 'ready', error: null });
  fs.writeFileSync(path.join(worktree!, 'by-hand.txt'), 'mine\n');
  await expect(apply()).rejects.toThrow('has changed since the trial');
  fs.rmSync(path.join(worktree!, 'by-hand.txt'));
  await expect(client.call('landing.start', { taskIds: ids, apply: true })).rejects.toThrow('has been edited');

  project.write('notes.txt', numberedLines({ 30: 'MINE' }));
  await expect(apply()).rejects.toThrow('conflicts with your own changes in notes.txt');
  expect(project.read('notes.txt')).toBe(numberedLines({ 30: 'MINE' }));
  project.write('notes.txt', numberedLines({ 12: 'MINE' }));
  expect(await json(['landings', 'apply', landingId])).toMatchObject({ status: 'applied', stale: true, conflicts: [] });
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'FIRST', 12: 'MINE', 20: 'MORE', 30: 'SECOND' }));
});

test(
  'a trial that is cancelled, or whose broker or worker ends, leaves no command and no worktree',
  async () => {
    const bench = await withReadyTasks({ ...notes, 'check.js': '' }, [
      { edits: [line(3, 'FIRST')], checks: ['node check.js'] },
      { edits: [line(30, 'SECOND')] },
    ]);
    const { json, project, ids } = bench;
    async function landUntilHanging() {
      const endless = await endlessScript();
      project.write('check.js', endless.source);
      const command = bench.start(['land', ...ids, '--json']);
      const result = Promise.all([text(command.stdout), endless.ended, once(command, 'exit')]);
      await endless.running;
      const client = await connectClient(bench);
      const { id } = (await client.call('landing.list', {})).landings[0]!;
      return { command, client, id, result: result.then(([stdout]) => JSON.parse(stdout)) };
    }
    async function expectEnded(id: string, status: string) {
      expect(await json(['landings', 'show', id])).toMatchObject({ status, checks: [{ state: 'stopped' }] });
      expect([bench.worktreeCount(), project.read('notes.txt')]).toEqual([2, numberedLines()]);
    }

    const cancelled = await landUntilHanging();
    cancelled.command.kill('SIGINT');
    expect((await cancelled.result).error.code).toBe('CANCELLED');
    await expectEnded(cancelled.id, 'cancelled');

    const stopped = await landUntilHanging();
    await bench.run(['stop']);
    await stopped.result;
    await expectEnded(stopped.id, 'interrupted');

    const killed = await landUntilHanging();
    process.kill(killed.client.brokerPid, 'SIGKILL');
    expect((await killed.result).error).toMatchObject({ code: 'PROCESS_EXITED', context: { landingId: killed.id } });
    await expectEnded(killed.id, 'interrupted');

    const repeated = await landUntilHanging();
    project.write('check.js', '');
    process.kill(await repeated.client.workerPid('exec', repeated.id), 'SIGKILL');
    expect(await repeated.result).toMatchObject({ status: 'applied', stale: false });
    expect(bench.worktreeCount()).toBe(0);
  },
  RESTARTS_TIMEOUT_MS,
);

test(
  'a kill in the middle of the writes ends in none, and one after the last of them in all',
  async () => {
    const names = Array.from({ length: 120 }, (_, index) => `${String(index).padStart(3, '0')}.txt`);
    const files = { ...notes, ...Object.fromEntries(names.map((name) => [name, 'old\n'])) };
    const bench = await withReadyTasks(files, [{ edits: [line(3, 'FIRST')] }, { edits: [line(30, 'SECOND')] }]);
    const { json, project, home, ids, statuses } = bench;
    for (const [index, taskId] of ids.entries()) {
      const { worktree } = await bench.client.call('tasks.get', { taskId });
      const own = index === 0 ? names.slice(0, 2) : names.slice(2);
      for (const name of own) fs.writeFileSync(path.join(worktree!, name), 'new\n');
    }
    const original = describeFolder(project.root);
    const { id: landingId } = await json(['land', ...ids, '--no-apply']);

    /** Applies, and kills as soon as `name` appears in `folder`. */
    async function killAt(folder: string, name: string, victims: ('broker' | 'worker')[]) {
      const client = await connectClient(bench);
      await client.call('worktrees.list', {});
      const pids = { broker: client.brokerPid, worker: await client.workerPid('exec', null) };
      const watcher = fs.watch(folder, (_event, changed) => {
        if (changed !== name) return;
        watcher.close();
        for (const victim of victims) process.kill(pids[victim], 'SIGKILL');
      });
      onTestFinished(() => watcher.close());
      await expect(client.call('landing.apply', { landingId })).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
    }
    async function expectNone() {
      const landing = await json(['landings', 'show', landingId]);
      expect([landing.status, landing.error.code]).toEqual(['ready', 'PROCESS_EXITED']);
      expect([await statuses(), describeFolder(project.root)]).toEqual([bothReady, original]);
    }

    await killAt(project.root, '003.txt', ['worker']);
    await expectNone();
    await killAt(project.root, '003.txt', ['broker', 'worker']);
    expect([project.read('001.txt'), project.read('119.txt')]).toEqual(['new\n', 'old\n']);
    await expectNone();

    await killAt(path.join(home, 'tasks', ids[0]!), 'journal.json', ['broker', 'worker']);
    // The kill races with the second task's journal, and must not be saved by it.
    fs.rmSync(path.join(home, 'tasks', ids[1]!, 'journal.json'), { force: true });
    expect(await json(['landings', 'show', landingId])).toMatchObject({ status: 'applied', error: null });
    expect([await statuses(), bench.worktreeCount()]).toEqual([['completed', 'completed'], 0]);
    await json(['rollback', ids[1]!, '--yes']);
    expect(['001.txt', '119.txt', 'notes.txt'].map(project.read)).toEqual([
      'new\n',
      'old\n',
      numberedLines({ 3: 'FIRST' }),
    ]);
  },
  RESTARTS_TIMEOUT_MS,
);

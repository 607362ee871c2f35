import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';

const fixes = (times: number) => ({
  planner: Array(times).fill(plans(['greet.js'])),
  coder: Array.from({ length: times }, () => [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')]).flat(),
});
const PATIENCE = { timeout: 30_000 };

async function start(options: Parameters<typeof startBench>[0]) {
  const bench = await startBench(options);
  const list = () => bench.client.call('worktrees.list', {});
  return { ...bench, list, states: async () => (await list()).map(({ state }) => state).sort() };
}

test('the set-up command runs after approval and only with trust, and what it makes is no change', async () => {
  const files = {
    ...greeter,
    'check.js': `require('./made');\n${greeter['check.js']}`,
    'setup.js': "require('fs').writeFileSync('made.js', ''); process.exit(3);",
  };
  const { client, json, states } = await start({ files, script: fixes(2) });
  expect(await json(['worktrees', 'setup', 'a && b'])).toMatchObject({ exit: 1, error: { code: 'INVALID_INPUT' } });
  const asViewer = await json(['worktrees', 'setup', 'node setup.js'], { FORGEPILOT_ROLE: 'viewer' });
  expect(asViewer).toMatchObject({ exit: 1, error: { code: 'TOOL_NOT_ALLOWED' } });
  expect(await json(['worktrees', 'setup', 'node setup.js'])).toEqual({ exit: 0, setupCommand: 'node setup.js' });
  const told = async (taskId: string) =>
    (await client.events(taskId)).flatMap((event) =>
      event.type === 'command-started' ? event.command : event.type === 'notice' ? event.message : [],
    );

  const { id: taskId, projectId } = await client.runTask({ approvePlan: false });
  await expect.poll(states, PATIENCE).toEqual(['free']);
  expect(await told(taskId)).toEqual([]);
  await client.call('tasks.approve', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ verdict: 'passed', changes: [{ path: 'greet.js' }] });
  expect(await told(taskId)).toEqual(['node setup.js', expect.stringMatching(/set-up command.*failed/), 'npm test']);
  expect(await states()).toEqual(['unapplied']);

  await client.call('projects.trust', { projectId, level: 'write' });
  const untrusted = await client.runTask();
  expect((await told(untrusted.id))[0]).toMatch(/set-up command was not run/);
  expect(fs.existsSync(path.join(untrusted.worktree!, 'made.js'))).toBe(false);
  expect(await json(['worktrees', 'setup', '--clear'])).toEqual({ exit: 0, setupCommand: null });
});

test('no slot is prepared in a read-only project', async () => {
  const { client, list } = await start({ script: fixes(1), trust: 'read-only' });
  expect((await client.runTask({ mode: 'plan', approvePlan: false })).status).toBe('awaitingPlanApproval');
  expect(await list()).toEqual([]);
});

test('the cap removes the free slot that was used least recently, and never unapplied work', async () => {
  const files = { ...greeter, 'data.txt': 'x'.repeat(1_000_000) };
  const { client, list, states } = await start({ files, script: fixes(3), trust: 'write' });
  const [older, newer, waiting] = [await client.runTask(), await client.runTask(), await client.runTask()];
  await client.call('tasks.rollback', { taskId: older.id });
  const [olderSlot] = await list();
  expect(olderSlot).toMatchObject({ state: 'free', task: null, bytes: expect.closeTo(1_000_000, -6) });

  await client.call('settings.update', { changes: { worktreeCapMb: 3 } });
  await client.call('tasks.rollback', { taskId: newer.id });
  await expect.poll(states, PATIENCE).toEqual(['free', 'unapplied']);
  expect(fs.existsSync(olderSlot!.path)).toBe(false);
  expect((await list())[1]).toMatchObject({ path: waiting.worktree, task: { id: waiting.id } });
});

test("cleaning takes free slots and orphans, but no orphan with work and nothing of another tenant's", async () => {
  const { client, json, run, home, states } = await start({ script: fixes(2), trust: 'write' });
  const [waiting, discarded] = [await client.runTask(), await client.runTask()];
  await client.call('tasks.rollback', { taskId: discarded.id });

  /** A copy of the waiting task's worktree, under an id that the database does not know. */
  function leaveBehind(taskFolder?: string) {
    const id = randomUUID();
    const records = taskFolder ?? path.join(home, 'tasks', id);
    const folder = path.join(path.dirname(waiting.worktree!), id);
    for (const suffix of ['', '.slot']) fs.cpSync(waiting.worktree + suffix, folder + suffix, { recursive: true });
    for (const name of ['worktree.json', 'snapshot.index']) {
      fs.cpSync(path.join(home, 'tasks', waiting.id, name), path.join(records, name));
    }
    const [record, slot] = [path.join(records, 'worktree.json'), path.join(`${folder}.slot`, 'slot.json')];
    fs.writeFileSync(record, fs.readFileSync(record, 'utf8').replaceAll(waiting.id, id));
    fs.writeFileSync(slot, JSON.stringify({ ...JSON.parse(fs.readFileSync(slot, 'utf8')), taskFolder: records }));
    return folder;
  }
  const [withWork, withoutWork] = [leaveBehind(), leaveBehind()];
  const trial = leaveBehind(path.join(home, 'tasks', waiting.id, 'trial'));
  fs.writeFileSync(path.join(withoutWork, 'greet.js'), greeter['greet.js']);

  const stranger = { FORGEPILOT_TENANT: 'other' };
  expect(await json(['worktrees', 'list'], stranger)).toEqual({ exit: 0, worktrees: [] });
  expect(await json(['worktrees', 'clean'], stranger)).toEqual({ exit: 0, removed: [] });
  expect(await states()).toEqual(['free', 'orphan', 'orphan', 'unapplied', 'unapplied']);
  expect((await run(['worktrees', 'list'])).stdout).toContain(`No task has ${withWork}.`);
  expect((await run(['worktrees', 'clean'])).stdout).toMatch(/^Removed 3 worktrees, [\d.]+ kB\./);
  expect([withWork, withoutWork, trial].map((folder) => fs.existsSync(folder))).toEqual([true, false, false]);
  expect(await states()).toEqual(['unapplied', 'unapplied']);
  expect(await client.call('tasks.apply', { taskId: waiting.id })).toMatchObject({ applied: ['greet.js'] });
});

test('a worktree from before slots is listed, and removed with its task', async () => {
  const { client, states } = await start({ script: fixes(1), trust: 'write' });
  const { id: taskId, worktree } = await client.runTask();
  fs.rmSync(`${worktree}.slot`, { recursive: true });
  expect(await states()).toEqual(['unapplied']);
  await client.call('tasks.apply', { taskId });
  expect(await states()).toEqual([]);
});

import fs from 'node:fs';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, plans, says } from '../support/model-server';
import { byMember, plansShop, printsReceipt, setsLabel, setsPrice, shop } from '../support/team';

/** So short that every task is old enough. */
const days = Number.MIN_VALUE;
const names = ['committed', 'applied', 'discarded', 'waiting'];

function textsIn(archive: string) {
  const files = Object.entries(unzipSync(fs.readFileSync(archive)));
  return Object.fromEntries(files.map(([name, bytes]) => [name, strFromU8(bytes)]));
}

test('retention and deleting everything take only what they say, and archives hold no keys', async () => {
  const bench = await startBench({
    script: {
      planner: names.map(() => plans(['*.txt'])),
      coder: names.flatMap((name) => [
        calls('create_file', { path: `${name}.txt`, content: 'quince\n' }),
        says('Done.'),
      ]),
    },
  });
  const { client, project, home, json, model } = bench;
  const { call } = client;
  const ids: Record<string, string> = {};
  for (const name of names) {
    const taskId = (ids[name] = (await client.runTask({ goal: `Write the ${name} note`, checks: [] })).id);
    if (name === 'discarded') await call('tasks.rollback', { taskId });
    else if (name !== 'waiting') await call('tasks.apply', { taskId });
    if (name === 'committed') project.commit();
  }
  const pinned = () =>
    [...new Set(project.git('for-each-ref', 'refs/forgepilot').match(/(?<=forgepilot\/)[^/]+/g))].sort();
  project.git('update-ref', 'refs/forgepilot/kept/mine', 'HEAD');

  expect(await json(['data', 'prune', '--days', '30'])).toMatchObject({ exit: 0, expired: { total: 0 } });
  expect((await call('data.applyRetention', {})).deleted).toBe(0);
  expect(await call('data.previewRetention', { days })).toMatchObject({
    expired: { tasks: [{ id: ids.committed }, { id: ids.discarded }] },
    kept: {
      tasks: [
        { id: ids.applied, why: 'uncommitted' },
        { id: ids.waiting, why: 'unapplied' },
      ],
    },
  });
  expect(await call('data.applyRetention', { days })).toEqual({ deleted: 2, warnings: [] });
  expect(pinned()).toEqual([ids.applied, ids.waiting, 'kept'].sort());
  expect(fs.readdirSync(path.join(home, 'tasks')).sort()).toEqual([ids.applied, ids.waiting].sort());
  await call('tasks.rollback', { taskId: ids.applied });
  expect(project.exists('applied.txt')).toBe(false);

  await json([
    'models',
    'add',
    'm',
    '--provider',
    'openai',
    '--url',
    model.url,
    '--plain-header',
    'X-Team: plain-medlar',
    '--no-test',
  ]);
  const [exported, diagnosed] = ['export.zip', 'diagnostics.zip'].map((name) => path.join(project.scratch, name));
  await json(['data', 'export', exported]);
  const archive = textsIn(exported);
  expect(archive['database/tasks.jsonl']).toContain('Write the waiting note');
  expect(archive['database/model_profiles.jsonl']).toContain('X-Team');
  expect(archive['database/model_profiles.jsonl']).not.toContain('plain-medlar');
  expect(archive[Object.keys(archive).find((name) => name.startsWith(`tasks/${ids.waiting}/patch-`))!]).toContain(
    '+quince',
  );
  fs.copyFileSync((await call('data.archive', { kind: 'diagnostics' })).path, diagnosed);
  const bundle = textsIn(diagnosed);
  expect(JSON.parse(bundle['diagnostics.json']).tasks).toHaveLength(2);
  expect(bundle['logs/broker.log']).toContain(ids.waiting);
  expect(Object.values(bundle).join()).not.toMatch(/quince|medlar|waiting note|sample app|127\.0\.0\.1/);
  const { parts } = await call('data.usage', {});
  expect(parts.find(({ name }) => name === 'worktrees')!.bytes).toBeGreaterThan(0);

  const foreign = ['notes.txt', 'tasks/mine.txt', 'worktrees/mine/a.txt', 'projects/mine/a.txt', 'backups/mine.db'];
  for (const file of foreign) {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), 'mine');
  }
  const other = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  await other.call('settings.update', { changes: { maxRepairs: 7 } });
  await expect(call('data.erase', { confirmation: 'yes', discards: 1 })).rejects.toThrow('Nothing was deleted');
  expect((await json(['data', 'delete', '--confirm', 'DELETE'])).error.context.taskIds).toEqual([ids.waiting]);
  expect(await other.call('data.previewErase', {})).toMatchObject({ tasks: 0, keepsBackups: true });
  await other.call('data.erase', { confirmation: 'DELETE', discards: 0 });
  expect((await call('tasks.list', {})).tasks).toHaveLength(2);

  // Consent to lose other tasks is none for this one, whatever the count.
  const consentOf = async (client: Pick<typeof other, 'call'>) => {
    const { unrecoveredDigest } = await client.call('data.previewErase', {});
    return { confirmation: 'delete', discards: 1, unrecoveredDigest };
  };
  await expect(call('data.erase', await consentOf(other))).rejects.toMatchObject({
    code: 'APPROVAL_REQUIRED',
    context: { taskIds: [ids.waiting] },
  });
  expect(await call('data.erase', await consentOf({ call }))).toEqual({ warnings: [] });
  expect(await call('data.previewErase', {})).toMatchObject({ projects: 0, tasks: 0, profiles: 0 });
  expect(pinned()).toEqual(['kept']);
  expect(project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\n');
  expect(project.read('committed.txt')).toBe('quince\n');
  const left = fs.readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holding = (text: string) =>
    left
      .map(({ parentPath, name }) => path.join(parentPath, name))
      .filter((file) => fs.existsSync(file) && fs.readFileSync(file).includes(text));
  expect(['quince', 'waiting note', 'sample app'].flatMap(holding)).toEqual([]);
  expect(foreign.map((file) => fs.readFileSync(path.join(home, file), 'utf8'))).toEqual(foreign.map(() => 'mine'));
  expect(await json(['audit', 'verify'])).toMatchObject({ ok: true });
});

test("a team on the project's own model is kept or deleted as one, in a folder without git", async () => {
  const coder = byMember({ 1: [setsPrice], 2: [setsLabel], 3: [printsReceipt] });
  const env = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };
  const bench = await startBench({ files: shop, git: false, env, script: { planner: [plansShop], coder } });
  const { client, model, home, json } = bench;
  const { call } = client;
  for (const name of ['own', 'usual'])
    await json(['models', 'add', name, '--provider', 'openai', '--url', model.url, '--no-test']);
  await json(['models', 'use', 'usual']);
  await json(['config', 'project', 'set', 'model', 'own']);
  const { id: taskId } = await client.runTask({ approvePlan: false, checks: [] });
  const { id: groupId } = await call('groups.startTeam', { taskId, apply: true });
  await client.watch(
    () => call('groups.get', { groupId }),
    ({ status }) => status === 'applied',
  );
  expect(new Set(model.requests.map(({ wire }) => wire.model))).toEqual(new Set(['own']));

  const { expired, kept } = await call('data.previewRetention', { days });
  expect([expired.total, ...kept.tasks.map(({ why }) => why).sort()]).toEqual([
    0,
    'linked',
    ...Array(3).fill('uncommitted'),
  ]);
  await call('groups.undo', { groupId });
  expect(await call('data.applyRetention', { days })).toEqual({ deleted: 4, warnings: [] });
  await expect(call('groups.get', { groupId })).rejects.toThrow();
  expect(['tasks', 'landings'].flatMap((folder) => fs.readdirSync(path.join(home, folder)))).toEqual([]);

  const { id: projectId } = await call('projects.open', { path: bench.project.root });
  const [sent, first] = [model.requests.length, await call('brief.write', { projectId })];
  for (let progress: typeof first | null = first; progress;)
    progress = await call('brief.progress', { projectId, seen: progress.step });
  expect(new Set(model.requests.slice(sent).map(({ wire }) => wire.model))).toEqual(new Set(['own']));

  await call('models.remove', { name: 'own' });
  await expect(client.create()).rejects.toThrow('model "own" has been removed');
});

import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listBackups } from '../../main/store/backups';
import { afterRestoration, readRestoration, recordDamage } from '../../main/store/restoration';
import { Store } from '../../main/store/store';
import { startUpkeep } from '../../main/store/upkeep';
import { migrations } from '../../migrations';
import { connectClient, startBench } from '../support/client';
import { edits, plans } from '../support/model-server';
import { greeter, tempFolder } from '../support/project';

const JUNK = 'This is not a database. '.repeat(400);
const HOUR_MS = 3_600_000;

const save = (store: Store, name: string, value: unknown = 1) =>
  store.transact('a', ({ settings }) => settings.insert({ name, value }));
const namesIn = async (store: Store) =>
  (await store.transact('a', ({ settings }) => settings.find())).map(({ name }) => name).sort();

/** A closed database with one setting for each name, and a backup made after each. */
async function backedUp(...names: string[]) {
  const folder = tempFolder(onTestFinished);
  const store = await Store.open(folder);
  for (const name of names) await save(store, name).then(() => store.backUp());
  await store.close();
  return { folder, file: path.join(folder, 'forgepilot.db') };
}

async function reopen(folder: string) {
  const store = await Store.open(folder);
  onTestFinished(() => store.close());
  await afterRestoration(folder, async () => {});
  return { store, restoration: await readRestoration(folder) };
}

/** Overwrites the first page of a table. `padding` first makes the file too large to be checked at a start. */
function damageTable(file: string, table: string, { padding = 0 } = {}) {
  const database = new Database(file).exec(`CREATE TABLE padding AS SELECT zeroblob(${padding})`);
  const page = database.prepare('SELECT rootpage FROM sqlite_master WHERE name = ?').pluck().get(table) as number;
  database.close();
  fs.writeFileSync(file, fs.readFileSync(file).fill(0xab, (page - 1) * 4096, page * 4096));
}

test.each([
  ['overwritten', (file) => fs.writeFileSync(file, JUNK)],
  ['emptied', (file) => fs.truncateSync(file, 0)],
  ['cut short', (file) => fs.truncateSync(file, 10_000)],
  ['damaged in one page', (file) => damageTable(file, 'events')],
])('a database that is %s is kept with its log, and the newest sound backup is restored', async (_how, damage) => {
  const { folder, file } = await backedUp('first', 'second', 'third');
  const [newest, sound] = await listBackups(folder);
  damage(newest.file);
  damage(file);
  fs.writeFileSync(`${file}-wal`, 'The log.');
  const damaged = fs.readFileSync(file);

  const { store, restoration } = await reopen(folder);
  expect(await namesIn(store)).toEqual(['first', 'second']);
  expect(restoration!.backupAt).toBe(sound.madeAt);
  expect(fs.readFileSync(restoration!.damagedFile).equals(damaged)).toBe(true);
  expect(fs.readFileSync(`${restoration!.damagedFile}-wal`, 'utf8')).toBe('The log.');
});

test('without a backup, a damaged database gives way to an empty one', async () => {
  const { folder, file } = await backedUp();
  fs.writeFileSync(file, JUNK);
  const { store, restoration } = await reopen(folder);
  expect(await namesIn(store)).toEqual([]);
  expect(restoration).toMatchObject({ backupAt: null });
});

test('a restoration that was cut short is finished by the next start', async () => {
  const { folder, file } = await backedUp('first');
  await recordDamage(folder);
  fs.rmSync(file);
  expect(await namesIn((await reopen(folder)).store)).toEqual(['first']);
});

test('a locked database, and one that cannot be opened, are not taken for damaged', async () => {
  const { folder, file } = await backedUp('first');
  const holder = new Database(file).exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  await expect(Store.open(folder)).rejects.toMatchObject({ message: expect.stringContaining('locked') });
  holder.close();

  fs.renameSync(file, `${file}.away`);
  fs.mkdirSync(path.join(file, 'inner'), { recursive: true });
  await expect(Store.open(folder)).rejects.toMatchObject({ code: 'DATABASE_ERROR', recoverable: true });
  fs.rmSync(file, { recursive: true });
  fs.renameSync(`${file}.away`, file);
  expect((await reopen(folder)).restoration).toBeNull();
});

test('a backup finds damage that a start does not look for, and replaces no good one', async () => {
  const { folder, file } = await backedUp('first');
  const backups = await listBackups(folder);
  damageTable(file, 'events', { padding: 9_000_000 });
  const store = await Store.open(folder);
  await save(store, 'second');
  await expect(store.backUp()).rejects.toMatchObject({ message: expect.stringContaining('is damaged') });
  await expect(save(store, 'third')).rejects.toMatchObject({ code: 'DATABASE_ERROR' });
  await store.close();
  expect(fs.readdirSync(path.join(folder, 'backups'))).toEqual(backups.map((backup) => path.basename(backup.file)));

  const next = await reopen(folder);
  expect(await namesIn(next.store)).toEqual(['first']);
  expect(fs.readFileSync(`${next.restoration!.damagedFile}-wal`, 'latin1')).toContain('second');
});

test('a migration is preceded by a backup of the old format', async () => {
  const { folder } = await backedUp();
  class Later {
    name = 'Later1000000009999';
    up = (runner) => runner.query('DELETE FROM settings');
    down = async () => {};
  }
  const first = await Store.open(folder);
  await save(first, 'old').then(() => first.close());
  expect(await listBackups(folder)).toEqual([]);
  migrations.push(Later);
  onTestFinished(() => void migrations.pop());

  expect(await namesIn((await reopen(folder)).store)).toEqual([]);
  const [backup] = await listBackups(folder);
  const copy = new Database(backup.file);
  onTestFinished(() => void copy.close());
  expect(copy.prepare('SELECT name FROM settings').pluck().all()).toEqual(['old']);
});

test('a broker that runs for a week backs up daily, and keeps five', async () => {
  const { folder: dataFolder } = await backedUp();
  const { store } = await reopen(dataFolder);
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], now: Date.parse('2030-01-01T12:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const backUp = vi.spyOn(store, 'backUp');
  const stop = startUpkeep({ dataFolder, store, log: { failure: (_entry, error) => expect.fail(error) } }, {});
  for (let day = 1; day <= 7; day++) {
    if (day > 1) vi.advanceTimersByTime(24 * HOUR_MS);
    await expect.poll(() => backUp.mock.settledResults[day - 1]?.type, { timeout: 30_000 }).toBe('fulfilled');
  }
  await stop();
  expect(backUp).toHaveBeenCalledTimes(7);
  const days = (await listBackups(dataFolder)).map(({ madeAt }) => new Date(madeAt).getUTCDate());
  expect(days).toEqual([7, 6, 5, 4, 3]);
});

test('damage met while running restores a backup, says so, and tasks catch up with their journals', async () => {
  const [plan, fix] = [plans(['greet.js']), edits('greet.js', 'Goodbye', 'Hello')];
  const bench = await startBench({ script: { planner: [plan, plan], coder: [fix, { text: 'Done.' }, fix] } });
  const { json, run, project, home } = bench;
  const undone = await bench.client.runTask();
  const applied = await bench.client.runTask({ approvePlan: false });
  await run(['stop']);
  // This start makes the backup.
  await json(['apply', undone.id]);
  await json(['rollback', undone.id, '--yes']);
  await json(['approve', applied.id]);
  await json(['apply', applied.id]);
  await run(['stop']);
  damageTable(path.join(home, 'forgepilot.db'), 'plans', { padding: 9_000_000 });

  await json(['config', 'list']);
  const { call, peer } = await connectClient(bench);
  await expect(call('tasks.get', { taskId: applied.id })).rejects.toMatchObject({
    code: 'DATABASE_ERROR',
    message: expect.stringContaining('is damaged'),
  });
  await peer.closed;

  const first = await run(['show', applied.id, '--json']);
  expect(first.stderr).toMatch(
    /^ForgePilot's database was damaged, so the backup of .+ was restored.+forgepilot\.db\n$/,
  );
  expect(JSON.parse(first.stdout)).toMatchObject({ status: 'completed', applied: ['greet.js'] });
  expect(await run(['show', undone.id])).toMatchObject({ stderr: '', stdout: expect.stringMatching(/rolled back/i) });
  const finding = { name: 'database', status: 'warning', message: expect.stringContaining(path.join(home, 'damaged')) };
  expect((await json(['doctor'])).checks).toContainEqual(expect.objectContaining(finding));
  await json(['rollback', applied.id, '--yes']);
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
});

test('after a restoration, a task that works in place still waits for its review', async () => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const { client, json, run, project, home } = await startBench({ script });
  await json(['worktrees', 'in-place', 'on']);
  const { id } = await client.runTask();
  await run(['stop']);
  const store = await Store.open(home);
  await store.backUp().then(() => store.close());
  fs.writeFileSync(path.join(home, 'forgepilot.db'), JUNK);
  expect(await json(['show', id])).toMatchObject({ status: 'awaitingPatchApproval', applied: null });
  await json(['rollback', id, '--yes']);
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
});

import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { lockDataFolder } from '../../main/store/data-folder-lock';
import { entities } from '../../main/store/entities';
import { Store } from '../../main/store/store';
import { tempFolder } from '../support/project';

async function openStore() {
  const folder = tempFolder(onTestFinished);
  const store = await Store.open(folder);
  return { store, folder, file: path.join(folder, 'forgepilot.db') };
}

test('the migrations make exactly the tables that the entities describe, in WAL mode', async () => {
  const { store, file } = await openStore();
  await store.close();
  const database = new Database(file);
  onTestFinished(() => void database.close());
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal');
  for (const { options } of Object.values(entities)) {
    const made = database
      .pragma(`table_info(${options.tableName})`)
      .map(({ name, notnull, pk }) => [name, !notnull, pk > 0]);
    const described = Object.entries(options.columns).map(([name, column]) => [
      name,
      !!column.nullable,
      !!column.primary,
    ]);
    expect(made.sort(), options.tableName).toEqual(described.sort());
  }
});

test("a write that overlaps another's failed transaction is kept", async () => {
  const { store } = await openStore();
  onTestFinished(() => store.close());
  const failing = store.transact('a', async ({ settings }) => {
    await settings.insert({ name: 'lost', value: 1 });
    await new Promise(setImmediate);
    await settings.insert({ name: 'lost', value: 2 });
  });
  const overlapping = store.transact('a', ({ settings }) => settings.insert({ name: 'kept', value: 3 }));
  await expect(failing).rejects.toMatchObject({ code: 'DATABASE_ERROR' });
  await overlapping;
  expect(await store.transact('a', ({ settings }) => settings.find())).toEqual([{ name: 'kept', value: 3 }]);
});

test("a tenant can neither read, change nor delete another's rows", async () => {
  const { store } = await openStore();
  onTestFinished(() => store.close());
  await store.transact('a', ({ settings }) => settings.insert({ name: 'theme', value: 'dark' }));
  await store.transact('b', async ({ settings }) => {
    expect(await settings.find({ tenant: 'a' })).toEqual([]);
    await settings.update({}, { value: 'light' });
    await settings.delete({});
  });
  expect(await store.transact('a', ({ settings }) => settings.find())).toEqual([{ name: 'theme', value: 'dark' }]);
});

test('a database from a newer release is refused and left as it is', async () => {
  const { store, folder, file } = await openStore();
  await store.close();
  new Database(file).exec("INSERT INTO migrations (timestamp, name) VALUES (1, 'Future1000000009999')").close();
  const newer = fs.readFileSync(file);
  await expect(Store.open(folder)).rejects.toMatchObject({ code: 'UPGRADE_REQUIRED' });
  expect(fs.readFileSync(file).equals(newer)).toBe(true);
});

test('a data folder has one holder at a time', async () => {
  const folder = tempFolder(onTestFinished);
  const unlock = await lockDataFolder(folder);
  expect(await lockDataFolder(folder)).toBeNull();
  unlock!();
  const unlockAgain = await lockDataFolder(folder);
  expect(unlockAgain).toBeTypeOf('function');
  unlockAgain!();
});

import { callerFromEnvironment } from '@shared/node/caller';
import Database from 'better-sqlite3';
import type { QueryRunner } from 'typeorm';
import { expect, it } from 'vitest';
import { serverOf } from '../../main/models/connection';
import { migrations } from '../../migrations';
import { clearedBy, draftOf, fieldsOf } from '../../renderer/features/models/profile-fields';

it("puts a profile's proxy in the place of the variables", () => {
  const caller = callerFromEnvironment({ HTTPS_PROXY: 'http://outer.invalid', NO_PROXY: '*' });
  const proxyOf = (proxy?: string) =>
    serverOf({ provider: 'openai', baseUrl: 'https://a.invalid', proxy }, caller).proxy;
  expect(proxyOf()).toEqual(caller.proxy);
  expect(proxyOf(' own.invalid:8080/\r')).toEqual({
    http: 'http://own.invalid:8080',
    https: 'http://own.invalid:8080',
  });
  expect(proxyOf('None')).toEqual({});
});

it('keeps, through the form, zeros and the secrets that it cannot show', () => {
  const kept = {
    provider: 'openai',
    baseUrl: 'http://localhost/v1',
    model: 'm',
    temperature: 0,
    retries: 0,
    vision: false,
  } as const;
  const headers = [{ name: 'A' }, { name: 'B', variable: 'B' }, { name: 'C', text: 'c' }];
  const rest = { name: 'm', contextWindow: null, prices: null, local: true, lastCheck: null, createdAt: '' };
  const profile = { ...kept, ...rest, headers, keySource: 'keychain' } as const;
  const fields = fieldsOf(profile);
  expect(draftOf(fields)).toEqual({ ...kept, headers });
  expect(clearedBy(fields, profile).join()).not.toMatch(/key|headers|temperature/i);
  expect(clearedBy({ ...fields, dropsKey: true, temperature: '' }, profile)).toEqual(
    expect.arrayContaining(['apiKey', 'temperature']),
  );
});

it("keeps the first schema's profiles whole, and marks those that make embeddings", async () => {
  const database = new Database(':memory:');
  const runner = { query: async (statement: string) => void database.exec(statement) } as unknown as QueryRunner;
  const [First, ...later] = migrations;
  await new First!().up(runner);
  const insert = database.prepare(
    `INSERT INTO model_profiles VALUES ('t', ?, 'openai', 'url', ?, 'keychain', 'account', 4096, '{}', ?, 'then')`,
  );
  for (const row of [
    ['a', 'chat', 1],
    ['b', 'chat', 0],
    ['c', 'bge', 0],
    ['d', 'nomic-embed-text', 0],
  ])
    insert.run(row);
  database.exec(`INSERT INTO settings (tenant, name, value) VALUES ('t', 'index:1', '{"embeddingProfile":"c"}')`);
  const profiles = () => database.prepare('SELECT * FROM model_profiles ORDER BY name').all() as { options: string }[];
  const before = profiles();
  for (const Migration of later) await new Migration().up(runner);
  expect(profiles()).toMatchObject(before);
  expect(profiles().map(({ options }) => Boolean(JSON.parse(options).embeddings))).toEqual([false, false, true, true]);
});

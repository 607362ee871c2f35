import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLog } from '../../main/logging';
import { tempFolder } from '../support/project';

const entry = { module: 'tasks', operation: 'step' } as const;

test('a fault is logged by its place and never by its message', async () => {
  const folder = tempFolder(onTestFinished);
  const log = openLog(folder);
  const fault = new Error('Cannot handle "private words"\n    at private line');
  log.crash(fault);
  const text = (): string => fs.readFileSync(path.join(folder, 'logs/broker.log'), 'utf8');
  expect(JSON.parse(text())).toMatchObject({ operation: 'crash', errorCode: 'INTERNAL_ERROR' });
  log.failure(entry, fault);
  await log.close();
  expect(text().match(/logging\.test\.ts/g)).toHaveLength(2);
  expect(text()).not.toContain('private');
});

test('the log is rotated', async () => {
  const folder = tempFolder(onTestFinished);
  const log = openLog(folder);
  for (let line = 0; line < 60; line++) log.info({ ...entry, task: 'x'.repeat(100_000) });
  await log.close();
  expect(fs.readdirSync(path.join(folder, 'logs'))).toEqual(['broker.log', 'broker.log.1']);
});

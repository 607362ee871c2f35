import { randomUUID } from 'node:crypto';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from '../../e2e/window';
import { edits, plans, says } from '../../support/model-server';
import { watchMainThread } from './measure';

const TASKS = 5000;

/** Running as many tasks would take hours, so one real task is copied, with its plan, patch and checks. */
function copyTask(home: string, taskId: string) {
  const database = new Database(path.join(home, 'forgepilot.db'));
  const copier = (table: string, column: string) => {
    const rows = database.prepare<[string], object>(`SELECT * FROM ${table} WHERE ${column} = ?`).all(taskId);
    const names = Object.keys(rows[0]!);
    const insert = database.prepare(
      `INSERT INTO ${table} (${names.map((name) => `"${name}"`)}) VALUES (${names.map((name) => `@${name}`)})`,
    );
    return (changes: object) => rows.forEach((row) => insert.run({ ...row, ...changes }));
  };
  const addTask = copier('tasks', 'id');
  const addParts = ['plans', 'patches', 'command_runs'].map((table) => copier(table, 'taskId'));
  database.transaction(() => {
    for (let number = 2; number <= TASKS; number++) {
      const id = randomUUID();
      addTask({ id, number, title: `Ticket ${number}`, goal: `Ticket ${number}. ${'Greet politely. '.repeat(40)}` });
      for (const add of addParts) add({ taskId: id });
    }
  })();
  database.close();
}

test('a board of 5,000 tasks', async ({ openWindow }) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] };
  const { page, json, home, button } = await openWindow({ script });
  copyTask(home, (await json(['run', 'Greet politely', '--approve-plan', '--apply'])).id);
  await page.getByRole('link', { name: 'Tasks', exact: true }).click();

  const began = performance.now();
  await page.reload();
  const rows = page.getByRole('main').getByRole('list', { name: 'All tasks' }).getByRole('link');
  await rows.first().waitFor();
  const firstMs = Math.round(performance.now() - began);
  const finish = await watchMainThread(page);
  await button(`All ${TASKS}`).waitFor();
  console.log(`first rows after ${firstMs} ms, all after ${Math.round(performance.now() - began)} ms`);

  await rows.first().hover();
  for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, 5000);
  await page.getByLabel('Search tasks').pressSequentially('ticket 4321.');
  await expect(rows).toHaveCount(1);
  await finish('board');
});

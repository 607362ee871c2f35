import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from '@playwright/test';
import { expect, test } from '../../e2e/window';
import { edits, plans, says } from '../../support/model-server';
import { greeter } from '../../support/project';
import { watchMainThread } from './measure';

const source = (lines: number) =>
  Array.from({ length: lines }, (_, index) => `export const value${index} = (a: number) => a * ${index};\n`).join('');

async function scrollThrough(list: Locator) {
  await list.evaluate(async (element) => {
    for (let step = 1; step <= 40; step++) {
      element.scrollTo(0, (element.scrollHeight * step) / 40);
      await new Promise(requestAnimationFrame);
    }
  });
}

test('a tree of 100,000 files, the editor, and 10,000 search hits', async ({ openWindow }) => {
  const app = await openWindow({
    files: { 'main.ts': source(5000), 'huge.log': 'a line of a log\n'.repeat(3e6) },
    git: false,
  });
  const { page, project } = app;
  for (let index = 0; index < 100_000; index++) {
    const folder = index < 20_000 ? 'flat' : `packages/p${index % 400}`;
    project.write(`${folder}/file${index}.txt`, index % 10 === 0 ? `needle ${index}\n` : '');
  }
  const tree = page.getByRole('tree');
  const row = (name: string) => tree.getByRole('treeitem', { name });
  await app.openFolder();
  await page.getByRole('link', { name: 'Code', exact: true }).waitFor();

  let finish = await watchMainThread(page);
  await page.getByRole('link', { name: 'Code', exact: true }).click();
  await row('flat').click();
  await expect(row('file0.txt')).toBeVisible();
  await scrollThrough(tree);
  await expect(row('file19999.txt')).toBeVisible();
  await page.getByLabel('Filter the files by name').fill('file');
  await expect(page.getByText('Only the first 5000 files')).toBeVisible();
  await scrollThrough(tree);
  await finish('100,000-file tree');

  await page.getByLabel('Filter the files by name').fill('main');
  finish = await watchMainThread(page);
  await row('main.ts').dblclick();
  await expect(page.locator('.view-lines')).toContainText('value0');
  await finish("Monaco's first load, with 5,000 lines");

  finish = await watchMainThread(page);
  await page.keyboard.type('// a comment\n');
  await page.getByLabel('Filter the files by name').fill('huge');
  await row('huge.log').click();
  await expect(page.getByText('a line of a log').first()).toBeVisible();
  await scrollThrough(page.getByRole('group', { name: 'Text of huge.log' }));
  await expect(page.locator('[data-label="3000000"]')).toBeVisible();
  await finish('typing, and a file of 3,000,000 lines');

  await page.getByRole('link', { name: 'Search', exact: true }).click();
  finish = await watchMainThread(page);
  await page.getByLabel('Text to find').fill('needle');
  const matches = page.getByRole('list', { name: 'Matches' });
  await expect(async () => {
    await matches.evaluate((list) => list.parentElement!.scrollTo(0, list.clientHeight));
    expect(await page.getByText('10000 lines in 10000 files').count()).toBe(1);
  }).toPass({ intervals: [100] });
  await scrollThrough(matches.locator('..'));
  await finish('10,000 search hits');
});

test('a diff of 1,000 files', async ({ openWindow }) => {
  const names = Array.from({ length: 999 }, (_, index) => `src/m${index}.ts`);
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] };
  const files = { ...greeter, ...Object.fromEntries(names.map((name) => [name, source(200)])) };
  const { page, change, json } = await openWindow({ files, script });
  const { id, worktree } = await json(['run', 'Greet politely', '--approve-plan']);
  for (const name of names)
    fs.writeFileSync(path.join(worktree, name), source(200).replace(/a \* (\d*5)0;/g, 'a + $1;'));
  await json(['show', id]);
  const list = change.getByRole('list', { name: 'Files' });

  let finish = await watchMainThread(page);
  await page.getByRole('link', { name: 'Greet politely' }).first().click();
  await expect(change.getByRole('tab', { name: 'Files 1000' })).toBeVisible();
  await expect(change.locator('.view-lines').last()).toContainText('Hello');
  await finish("1,000-file diff: opening it, with Monaco's first load");

  finish = await watchMainThread(page);
  await scrollThrough(list.locator('..'));
  await change.focus();
  for (const name of names.toSorted().slice(0, 20)) {
    await page.keyboard.press('n');
    await expect(change.getByRole('region', { name })).toBeVisible();
  }
  await finish('1,000-file diff: scrolling, and twenty files');
});

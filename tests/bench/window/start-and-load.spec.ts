import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { expect, serve, test } from '../../e2e/window';
import { createWorkbench } from '../../support/workbench';
import { watchMainThread } from './measure';

const STARTS = 5;
const TASKS = 5;
const SOURCE_FILES = 40_000;
/** Each stream sends 100 pieces a second, which is more than hosted models do. */
const PIECE_MS = 10;
const STREAM_MS = 20_000;

const source = (file: number) =>
  Array.from({ length: 60 }, (_, line) => `export function f${file}x${line}(a) { return a + ${line}; }\n`).join('');

test('a cold start', async ({ defer, browser }) => {
  const workbench = await createWorkbench(defer);
  for (let start = 1; start <= STARTS; start++) {
    await workbench.run(['stop']);
    const context = await browser.newContext();
    const page = await context.newPage();
    const scripts: string[] = [];
    page.on('request', (request) => scripts.push(request.url()));

    const began = performance.now();
    const server = await serve(defer, workbench);
    await page.goto(server.url);
    await page.getByRole('main').getByRole('button', { name: 'Open a folder' }).first().waitFor();
    const usable = performance.now();
    await page.getByRole('main').getByText('sample app', { exact: true }).first().waitFor();
    const [usableMs, projectsMs] = [usable - began, performance.now() - usable].map(Math.round);

    console.log(`start ${start}: usable after ${usableMs} ms, recent projects ${projectsMs} ms later`);
    expect.soft(usableMs).toBeLessThan(3000);
    expect.soft(projectsMs).toBeLessThan(1000);
    expect(scripts.filter((url) => /monaco|xterm/i.test(url))).toEqual([]);
    await context.close();
    await server.stop();
  }
});

test('five tasks stream while a project is indexed', async ({ openWindow, defer }) => {
  const paragraph =
    '\n\n## A finding\n\nThe **total** in `greet.js:1` is\n\n- rounded\n- summed\n\n```js\nconst a = 1;\n```';
  const pieces = paragraph.match(/[^]{1,6}/g)!;
  function stream(response: ServerResponse) {
    let sent = 0;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const timer = setInterval(() => {
      const choices = [{ index: 0, delta: { content: pieces[sent++ % pieces.length] } }];
      response.write(`data: ${JSON.stringify({ choices })}\n\n`);
    }, PIECE_MS);
    void once(response, 'close').then(() => clearInterval(timer));
  }
  const { page, project, conversation, startTask, run, start } = await openWindow({
    script: { analyst: Array.from({ length: TASKS }, () => ({ raw: stream })) },
  });
  await run(['index', 'pause']);
  for (let file = 0; file < SOURCE_FILES; file++) project.write(`src/${file % 200}/file${file}.js`, source(file));
  for (let task = 1; task <= TASKS; task++) {
    await page.getByRole('link', { name: 'Home' }).click();
    await startTask(`Question ${task}`, { mode: 'Ask' });
    await expect(conversation).toContainText('A finding');
  }
  // Finding an element by its role walks the whole page on the main thread, which would be measured too.
  const banner = page.locator('#app > header');
  await expect(banner).toContainText('5 running');

  const finish = await watchMainThread(page);
  const indexing = start(['index']);
  defer(() => void indexing.kill());
  await expect(banner).toContainText(/Indexing(?! paused)/);
  await page.waitForTimeout(STREAM_MS / 2);
  await page.locator('.sidebar a[href="#/tasks"]').click();
  await page.waitForTimeout(STREAM_MS / 4);
  await page.goBack();
  await expect(page.locator('[data-kind=streamed]')).toBeVisible();
  await page.waitForTimeout(STREAM_MS / 4);
  await expect(banner).toContainText(/Indexing\s*5 running/);
  await finish('indexing with five streams');
});

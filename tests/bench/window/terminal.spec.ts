import fs from 'node:fs';
import path from 'node:path';
import { findBroker } from '@shared/node/broker-client';
import { expect, test } from '../../e2e/window';
import { watchMainThread } from './measure';

const OUTPUT_BYTES = 100_000_000;
const line = `\x1b[32mok\x1b[0m ${'compiled module '.repeat(5)}\x1b[2m12 ms\x1b[0m`;
const lineCount = Math.ceil(OUTPUT_BYTES / (line.length + 2));

const median = (values: number[]) => Math.round(values.toSorted((one, other) => one - other)[values.length >> 1]!);

test('100 MB of terminal output', async ({ openWindow, defer }) => {
  const app = await openWindow({
    files: { 'line.txt': line },
    env: { SHELL: '/bin/sh', ENV: undefined, PS1: 'ready> ' },
  });
  const { page } = app;
  const screen = page.locator('.xterm-rows');
  async function run(command: string) {
    await page.keyboard.type(command);
    await page.keyboard.press('Enter');
  }
  /** Sends a key, and gives the time in the page from the press until the screen shows `text`. */
  async function timeKey(key: string, text: string) {
    const timing = await screen.evaluateHandle((rows, wanted) => {
      const elapsed = new Promise<number>((resolve) => {
        let pressedAt = 0;
        addEventListener('keydown', () => (pressedAt = performance.now()), { capture: true });
        const observer = new MutationObserver(() => {
          if (!rows.textContent.includes(wanted)) return;
          observer.disconnect();
          resolve(performance.now() - pressedAt);
        });
        observer.observe(rows, { childList: true, subtree: true });
      });
      return { elapsed };
    }, text);
    await page.keyboard.press(key);
    return timing.evaluate(({ elapsed }) => elapsed);
  }

  await app.openFolder();
  await page.getByRole('link', { name: 'Terminal', exact: true }).click();
  await expect(screen).toContainText('ready>');
  const echoes: number[] = [];
  for (let count = 1; count <= 21; count++) echoes.push(await timeKey('x', 'x'.repeat(count)));
  await page.keyboard.press('Control+u');

  const { peer } = (await findBroker(app.home))!;
  defer(() => peer.close());
  const replies: number[] = [];
  const pinger = setInterval(() => {
    const askedAt = performance.now();
    void peer.call('system.status', {}).then(() => replies.push(performance.now() - askedAt));
  }, 50);
  defer(() => clearInterval(pinger));

  let finish = await watchMainThread(page);
  const startedAt = performance.now();
  await run(`yes "$(cat line.txt)" | head -n ${lineCount}; echo done$((6 * 7))`);
  await expect(screen).toContainText('done42');
  const seconds = (performance.now() - startedAt) / 1000;
  clearInterval(pinger);
  await finish('100 MB of terminal output');

  finish = await watchMainThread(page);
  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout: 0 }),
    app.button('Save the output').click(),
  ]);
  await finish('Saving it');
  expect(fs.readFileSync(await download.path(), 'latin1').match(/ok compiled.*12 ms\n/g)).toHaveLength(lineCount);
  const [id] = fs.readdirSync(path.join(app.home, 'terminals'));
  const folder = path.join(app.home, 'terminals', id!);
  const stored = fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);
  expect(stored).toBeGreaterThan(OUTPUT_BYTES);

  // The shortest lines are the most work for the screen.
  await screen.click({ force: true });
  finish = await watchMainThread(page);
  await run('yes');
  await expect(screen).toContainText('yyyyyyyy');
  await page.waitForTimeout(3000);
  const interruptMs = await timeKey('Control+c', 'ready>');
  await finish('An endless flood of short lines');

  const slowestReply = Math.round(Math.max(...replies));
  console.log(
    `Shown in ${seconds.toFixed(1)} s; broker replies: median ${median(replies)} ms, slowest ${slowestReply} ms; ` +
      `key echo ${median(echoes)} ms; Ctrl-C in a flood ${Math.round(interruptMs)} ms`,
  );
  expect.soft(slowestReply).toBeLessThan(100);
  expect.soft(median(echoes)).toBeLessThan(50);
  expect.soft(interruptMs).toBeLessThan(2000);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fails, says } from '../support/model-server';
import { expect, test } from './window';

test("a model's Markdown runs nothing and loads nothing, also after a failure and a resume", async ({
  openWindow,
  defer,
}) => {
  const fetched: unknown[] = [];
  const server = createServer((request, response) => response.end(String(fetched.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const hostile = [
    '# The answer',
    `<script>document.title = 'taken'</script> <img src="${origin}/tag" onerror="document.title = 'taken'">`,
    `<iframe src="${origin}/frame"></iframe> <style>body { display: none }</style>`,
    `![picture](${origin}/picture) [script](javascript:document.title='taken') [inside](#/settings) [file](file:///x)`,
    `[page](${origin}/page)`,
    '| a | b |\n|---|--:|\n| 1 | `<b>` |',
    'The end.',
  ].join('\n\n');
  const app = await openWindow({ trust: 'read-only', script: { analyst: [fails(401), says(hostile)] } });
  const { page, conversation } = app;
  await app.startTask('What is <b>this</b>?', { mode: 'Ask' });
  await expect(conversation.getByRole('alert').filter({ hasText: 'MODEL_UNAVAILABLE' })).toBeVisible();
  await conversation.getByRole('button', { name: 'Resume' }).click();
  await app.reaches('Completed');

  const answer = conversation.locator('[data-kind=assistant]');
  await expect(answer.getByRole('heading')).toHaveText('The answer');
  await expect(answer.getByRole('cell')).toHaveText(['1', '<b>']);
  await expect(answer).toContainText('<script>');
  await expect(conversation).toContainText('What is <b>this</b>?');
  await expect(answer.locator('script, img, iframe, style, [style], [onerror]')).toHaveCount(0);
  await expect(answer.getByRole('link')).toHaveText(['picture', 'page']);
  await expect(answer.getByRole('link').last()).toHaveAttribute('rel', 'noopener noreferrer');
  await expect(page).toHaveTitle('ForgePilot');
  expect(fetched).toEqual([]);
});

import { plans } from '../support/model-server';
import { createWorkbench } from '../support/workbench';
import { expect, onDesktop, serve, test } from './window';

test.skip(onDesktop, 'The desktop app has no sign-in link, no server and a native folder dialog.');

/** Chromium logs each refused connection, which is what these tests bring about. */
function forgetRefusals(faults: string[]) {
  const others = faults.filter((fault) => !/^(WebSocket connection to|Failed to load resource)/.test(fault));
  faults.splice(0, faults.length, ...others);
}

test('signing in, losing the connection and catching up', async ({ defer, openTab, faults }) => {
  const workbench = await createWorkbench(defer, { script: { planner: [plans(['greet.js']), plans(['greet.js'])] } });
  const task = await workbench.json(['run', 'Greet politely']);
  const env = { FORGEPILOT_WEB_TOKEN: 'a token with spaces & signs' };
  const server = await serve(defer, workbench, ['--port', '0', '-C', workbench.project.root], env);
  const { origin, port } = new URL(server.url);
  const page = await openTab();
  const signedOut = page.getByRole('heading', { name: 'Open your sign-in link' });

  await page.goto(`${origin}/#/?token=not-the-right-token`);
  await expect(signedOut).toBeVisible();
  await page.goto(server.url);
  await expect(page.getByRole('heading', { name: 'sample app' })).toBeVisible();
  expect(page.url()).not.toContain('token');

  await page.getByRole('link', { name: 'Greet politely' }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('An unsent thought');
  await server.stop();
  await expect(page.getByRole('alert')).toContainText('Connection lost');
  await workbench.json(['reject', task.id, '--message', 'Said while the window was away']);
  await serve(defer, workbench, ['--port', port], env);
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(page.getByRole('region', { name: 'Plan', exact: true })).toContainText('Said while the window was away');
  await expect(
    page.getByRole('region', { name: 'Plan, version 2' }).getByRole('button', { name: 'Approve plan' }),
  ).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('An unsent thought');

  const stranger = await openTab();
  await stranger.goto(origin);
  await expect(stranger.getByText('forgepilot serve')).toBeVisible();
  forgetRefusals(faults);
});

test('the folder picker explains a wrong path and browses to a right one', async ({ openWindow }) => {
  const { page, button, dialog, project, openFolder } = await openWindow({ trust: null });
  await openFolder(project.path('missing'));
  await expect(dialog.getByRole('alert')).toContainText('PROJECT_NOT_FOUND');
  await page.getByLabel('Folder path').fill(project.scratch);
  await button('Browse').click();
  await dialog.getByRole('button', { name: 'sample app' }).click();
  await button('Open').click();
  await expect(dialog).toContainText('How far do you trust sample app?');

  await page.keyboard.press('Escape');
  await page.evaluate(() => (location.hash = '/tasks/unknown'));
  await expect(page.getByRole('alert')).toContainText('TASK_NOT_FOUND');
});

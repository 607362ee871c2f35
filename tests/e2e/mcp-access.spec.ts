import { hasKeyring, runKeyring } from '../support/keyring-daemon';
import { everything } from '../support/mcp';
import { redirectOf, serveWithOAuth } from '../support/oauth-mcp-server';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('a server is signed in to and out of, and a local one is given a template and a sandbox', async ({
  openWindow,
  defer,
}) => {
  test.skip(!hasKeyring, 'There is no keyring to start.');
  test.slow();
  const server = await serveWithOAuth(defer);
  const app = await openWindow({ env: { DBUS_SESSION_BUS_ADDRESS: await runKeyring(defer) } });
  const { page, button, dialog } = app;
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });
  // The keyring gives no sign of when it has taken its name on the bus, and saving a secret fails until then.
  const add = ['mcp', 'add', 'demo', '--env', 'API_KEY=for-the-keychain', '--', process.execPath, everything];
  await expect.poll(async () => (await app.run(add)).exit, { timeout: 60_000 }).toBe(0);

  await page.getByRole('link', { name: 'Extensions', exact: true }).click();
  await button('Add server').click();
  await dialog.getByRole('radio', { name: /^Address/ }).check();
  await dialog.getByLabel('Name', { exact: true }).fill('tracker');
  await dialog.getByLabel('URL').fill(server.url);
  await button('OAuth client').click();
  await dialog.getByLabel('Scopes').fill('read write');
  await expectAccessible(page, 'the client');
  await button('Save').click();
  await button('Start tracker').click();
  await expect(row('tracker').getByRole('alert')).toContainText('wants a sign-in');
  await button('Sign in to tracker').click();
  const address = await redirectOf(await dialog.getByLabel('The page').inputValue());
  await dialog.getByLabel('Address at which the browser ended').fill(server.url);
  await button('Finish').click();
  await expect(dialog.getByRole('alert')).toContainText('not the answer');
  await expectAccessible(page, 'the sign-in');
  await dialog.getByLabel('Address at which the browser ended').fill(address);
  await button('Finish').click();
  await expect(row('tracker')).toContainText('Running · 2 tools');
  expect([...server.access.values()]).toEqual(['read write']);
  await button('Sign out').click();
  await expect(row('tracker')).toContainText('Not signed in');

  await row('demo').getByRole('button', { expanded: false }).click();
  await button('Start demo').click();
  await page.getByRole('tab', { name: 'Resources' }).click();
  await button('Open Dynamic Text Resource').click();
  await dialog.getByLabel('resourceId').fill('7');
  await button('Fill in').click();
  await expect(dialog).toContainText('Resource 7');
  await button('Close').click();

  await page.getByRole('combobox', { name: 'Sandbox for demo' }).click();
  await page.getByRole('option', { name: /^Read-only/ }).click();
  await expect(row('demo')).toContainText("can read the task's worktree but not change it, and has no network");
  await row('demo').getByLabel('Domains').fill('registry.npmjs.org');
  await button('Save domains').click();
  await expect(row('demo')).toContainText('reaches registry.npmjs.org');
  await expectAccessible(page, 'the sandbox');
});

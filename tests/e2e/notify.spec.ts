import { secrets, startChatServices } from '../support/chat-services';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('a webhook is allowed, set up, tested and removed in the settings', async ({ openWindow, defer }) => {
  const chat = await startChatServices(defer);
  const app = await openWindow({ env: secrets });
  const { page, button, dialog } = app;
  await page.getByRole('link', { name: 'Settings', exact: true }).last().click();
  await page.getByRole('link', { name: 'Webhooks and chat' }).click();
  await expect(page.getByText('No channels yet')).toBeVisible();
  await page.getByRole('textbox', { name: 'Outbound allowlist' }).fill(chat.host);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('form', { name: 'Outbound allowlist' }).getByRole('listitem')).toHaveText(chat.host);

  await button('Add a channel').click();
  await dialog.getByLabel('Address').fill(`${chat.url}/hook`);
  await dialog.getByLabel('Signing secret').fill('short');
  await button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('has not the form');
  await expectAccessible(page, "a channel's form");
  await dialog.getByLabel('Signing secret').fill(secrets.HOOK_SECRET);
  await button('Save').click();
  const channels = page.getByRole('list', { name: 'Channels' });
  await expect(channels).toContainText('for lack of a keychain');
  await expect(dialog).toBeHidden();

  await button('Edit webhook').click();
  await app.choose('Secrets are kept', 'In variables');
  await dialog.getByLabel('name of the variable').fill('HOOK_SECRET');
  await button('Save').click();
  await expect(dialog).toBeHidden();
  await expect(channels).not.toContainText('keychain');

  chat.faults.hook.push({ status: 500 });
  await button('Test webhook').click();
  await expect(channels.getByRole('alert')).toContainText('HTTP 500');
  await button('Test webhook').click();
  await expect(channels).toContainText('The test was delivered.');
  expect(chat.taken.hook).toMatchObject([{ event: 'test', task: null }]);
  await expect(page.getByRole('list', { name: 'Recent deliveries' }).getByRole('listitem')).toHaveText([
    /Delivered/,
    /Failed/,
  ]);
  await expectAccessible(page, 'the channels');

  await button('Remove webhook').click();
  await button('Remove').click();
  await expect(page.getByText('No channels yet')).toBeVisible();
});

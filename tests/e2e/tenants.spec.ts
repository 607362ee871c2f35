import { createWorkbench } from '../support/workbench';
import { expectAccessible } from './accessibility';
import { expect, onDesktop, serve, test } from './window';

test.skip(onDesktop, 'Signing in is for browsers.');

test('the owner makes a token, with which a user signs in until it is revoked', async ({ defer, openTab, faults }) => {
  const bench = await createWorkbench(defer);
  const { url } = await serve(defer, bench);
  const [owner, guest] = [await openTab(), await openTab()];
  const button = (name: string) => owner.getByRole('button', { name, exact: true });
  await owner.goto(url);
  await owner.getByRole('link', { name: 'Admin' }).click();
  await button('Add a tenant').click();
  await owner.getByLabel('Name', { exact: true }).fill('acme.eu');
  await owner.getByLabel('Roots', { exact: true }).fill(bench.home);
  await owner.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(owner.getByRole('dialog')).toContainText("would open the server's own files");
  await expectAccessible(owner, 'adding a tenant');
  await owner.getByLabel('Roots', { exact: true }).fill(bench.project.root);
  await owner.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await button('Create a token').click();
  await owner.getByLabel('User', { exact: true }).fill('ada');
  await button('Create').click();
  const secret = await owner.getByText(/^fpt_/).innerText();
  // A page that is served over plain HTTP from another machine has no `navigator.clipboard`.
  await owner.evaluate('delete Navigator.prototype.clipboard');
  await button('Copy').click();
  await expect(button('Copied')).toBeVisible();
  await button('Done').click();

  await guest.goto(new URL(url).origin);
  const token = guest.getByLabel('Or paste a token');
  await token.fill(secret.slice(0, -1));
  await token.press('Enter');
  await expect(guest.getByRole('alert')).toContainText('not valid');
  await expectAccessible(guest, 'signing in');
  await token.fill(secret);
  await token.press('Enter');
  await guest.getByRole('link', { name: 'Admin' }).click();
  await expect(guest.getByText('Signed in as ada, Developer in acme.eu')).toBeVisible();
  await expect(guest.getByRole('button', { name: 'Create a token' })).toHaveCount(0);
  await guest.getByRole('button', { name: 'Open a folder' }).first().click();
  await expect(guest.getByLabel('Folder path')).toHaveValue(bench.project.root);
  await guest.getByLabel('Folder path').fill(bench.project.scratch);
  await guest.getByLabel('Folder path').press('Enter');
  await expect(guest.getByRole('dialog')).toContainText("outside your tenant's roots");

  await button('Refresh').click();
  await expect(owner.getByText('Connected', { exact: true })).toBeVisible();
  await expectAccessible(owner, 'tenants and tokens');
  await button('Revoke').click();
  await owner.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(token).toBeVisible();
  await expect(owner.getByText('No tokens')).toBeVisible();
  // The browser logs each refusal. A closed tab can log no more.
  await guest.close();
  faults.splice(0, Infinity, ...faults.filter((fault) => !/401|WebSocket/.test(fault)));
});

import { unzipSync } from 'fflate';
import { edits, plans } from '../support/model-server';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test("settings are found and changed, a project's are shared, and everything is deleted", async ({ openWindow }) => {
  const app = await openWindow({
    script: { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] },
  });
  const { page, button, dialog, project } = app;
  const section = (name: string) =>
    page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).click();
  project.write(
    '.forgepilot/project.json',
    '{"description": "Greets people", "sandbox": "full-access", "model": "gone"}',
  );

  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Greeter');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('link', { name: 'Greeter' }).first()).toBeVisible();
  await app.choose('Network access', 'Never');
  await page.getByRole('textbox', { name: 'Check commands' }).fill('node --version');
  await page.keyboard.press('Enter');
  await expect(button('Remove node --version')).toBeVisible();

  await button('Import…').click();
  await expect(dialog.getByRole('checkbox', { name: 'Description' })).toBeChecked();
  await expect(dialog.getByRole('checkbox', { name: 'Sandbox' })).not.toBeChecked();
  await expect(dialog.getByRole('checkbox', { name: 'Model' })).toBeDisabled();
  await expectAccessible(page, 'import');
  await button('Import the ticked changes').click();
  await expect(page.getByRole('textbox', { name: 'Description' })).toHaveValue('Greets people');
  await button('Export…').click();
  await expect(dialog).toContainText('A different file is there');
  await button('Replace the file').click();
  await expect(page.getByText('has been written')).toBeVisible();
  expect(JSON.parse(project.read('.forgepilot/project.json'))).toMatchObject({
    name: 'Greeter',
    network: 'off',
    sandbox: 'workspace-write',
    checks: ['node --version'],
  });

  await page.getByRole('link', { name: 'Settings', exact: true }).click();
  const search = page.getByRole('searchbox', { name: 'Search settings' });
  await search.fill('no such thing');
  await expect(page.getByText('No setting matches')).toBeVisible();
  await search.fill('离线');
  await page.getByRole('switch', { name: 'Strict offline mode' }).click();
  await expect(page.getByRole('switch', { name: 'Strict offline mode' })).toBeChecked();
  await expect(page.getByText('Offline mode is on.')).toBeVisible();
  await section('Appearance');
  await app.choose('Text size', 'Small');
  await expect(page.locator('body')).toHaveCSS('font-size', '12px');
  await button('Reset to Medium').click();
  await expect(page.locator('body')).toHaveCSS('font-size', '13px');

  await app.json(['run', 'Greet politely', '--approve-plan']);
  await section('Data');
  await expect(page.getByText(/ in all$/)).toBeVisible();
  const { bytes } = await app.download(() => button('Export data').click());
  expect(Object.keys(unzipSync(bytes))).toContain('database/tasks.jsonl');

  await button('Delete everything…').click();
  await expect(dialog.getByRole('listitem')).toContainText('Greet politely');
  await expect(button('Delete everything')).toBeDisabled();
  await dialog.getByLabel('Type DELETE to confirm').fill('DELETE');
  await expectAccessible(page, 'erase');
  const reloaded = page.waitForEvent('load');
  await button('Delete everything').click();
  await reloaded;
  await expect(button('Open a folder').first()).toBeVisible();
  await expect(page.getByText('Greeter')).toHaveCount(0);
  expect(await app.json(['config', 'get', 'offline'])).toMatchObject({ value: 'off' });
  expect(project.git('for-each-ref', 'refs/forgepilot')).toBe('');
  expect(project.read('greet.js')).toContain('Goodbye');
});

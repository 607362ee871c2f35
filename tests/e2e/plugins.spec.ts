import { everything } from '../support/mcp';
import { guardScript, kit } from '../support/plugins';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('a plugin is previewed, installed, updated, switched off and removed', async ({ openWindow }) => {
  const { page, button, dialog, project } = await openWindow({
    files: { ...greeter, ...kit(everything, 'tools/kit/') },
  });
  const row = page.getByRole('listitem', { name: 'kit', exact: true });

  await page.getByRole('link', { name: 'Extensions', exact: true }).click();
  await page.getByRole('tab', { name: 'Plugins' }).click();
  await expect(page.getByText('No plugins yet')).toBeVisible();
  await button('Install plugin').click();
  await dialog.getByLabel('Git URL or folder').fill(project.root);
  await dialog.getByLabel('Branch, tag or commit').fill('main');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('subfolder: tools/kit');
  await expectAccessible(page, 'the form');
  await dialog.getByLabel('Subfolder').fill('tools/kit');
  await button('Preview').click();
  await expect(dialog.getByRole('list', { name: 'Hooks' })).toContainText('hooks/guard.cjs');
  await expect(dialog).toContainText(project.git('rev-parse', 'HEAD').trim());
  await expect(dialog).toContainText('commands/');
  await expectAccessible(page, 'the preview');
  await button('Install').click();
  await expect(row).toContainText('1 skill · 1 hook · 1 server');

  await button('Update kit').click();
  await expect(dialog).toContainText('The plugin is up to date.');
  await button('Close').click();
  project.write('tools/kit/hooks/guard.cjs', guardScript('Ask first.'));
  project.commit();
  await button('Update kit').click();
  await expect(dialog.getByRole('list', { name: 'Hooks' })).toContainText('Changed');
  await dialog.getByRole('button', { name: 'hooks/guard.cjs' }).click();
  await expect(dialog.getByRole('region', { name: 'hooks/guard.cjs' })).toContainText('+console.error("Ask first.");');
  await expectAccessible(page, 'the update');
  await button('Update').click();
  await expect(row).toContainText(project.git('rev-parse', 'HEAD').trim());

  await page.getByLabel('Use kit in tasks').uncheck();
  await expect(row).toContainText('Off');
  await expectAccessible(page, 'the list');
  await button('Remove kit').click();
  await button('Remove').click();
  await expect(page.getByText('No plugins yet')).toBeVisible();
});

import { calls, edits, plans } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

test('the context panel changes what the next request holds, and shows what was sent', async ({ openWindow }) => {
  const app = await openWindow({
    files: { ...greeter, 'AGENTS.md': 'Name helpers after rivers.\n', 'notes.md': 'Ada likes otters.\n' },
    script: {
      planner: [calls('read_file', { path: 'check.js' }), plans(['greet.js'])],
      coder: [edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { page, button, dialog, model } = app;
  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await page.getByLabel('Custom prompt').fill('Write in plain words.');
  await button('Save prompt').click();
  await expect(button('Save prompt')).toBeDisabled();
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByLabel('What should be done?').fill('Say hello in greet.js');
  await button('Start task').click();
  await expect(button('Approve plan')).toBeVisible();

  await page.getByRole('button', { name: 'Show the context' }).click();
  await button('Remove AGENTS.md').click();
  await expect(button('Restore AGENTS.md')).toBeVisible();
  await button('Add a file').click();
  await dialog.getByRole('textbox').fill('missing.md');
  await button('Add').click();
  await expect(dialog).toContainText('There is no file "missing.md".');
  await dialog.getByRole('textbox').fill('notes.md');
  await button('Add').click();
  await button('Cap').click();
  await dialog.getByLabel('Tokens').fill('16000');
  await button('Save').click();
  await expect(page.getByText(/^About [\d,]+ of 16,000 tokens$/)).toBeVisible();

  await button('Approve plan').click();
  await app.reaches('Change ready');
  expect(model.transcript('coder')).toMatch(/Write in plain words[^]*Ada likes otters/);
  expect(model.transcript('coder')).not.toContain('rivers');

  await button('What was sent').click();
  await expect(dialog).toContainText('Ada likes otters');
  await dialog.getByRole('combobox', { name: 'Request' }).click();
  await page.getByRole('option').last().click();
  await expect(dialog).toContainText('Name helpers after rivers');
});

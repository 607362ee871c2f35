import { expect, noModel, test } from './window';

test('the models page pulls, edits, checks and assigns a model, and shows what a task used', async ({ openWindow }) => {
  const app = await openWindow({ env: noModel });
  const { page, button, dialog, model, json } = app;
  const tab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const halfway = Promise.withResolvers<void>();
  model.pulls.intercept = () => halfway.promise;
  await button('Set up a model').click();
  await expect(page.getByText('Ollama is running, with 1 model.')).toBeVisible();
  await page.getByLabel("Download from Ollama's library").fill('tiny');
  await button('Pull').click();
  await expect(page.getByRole('progressbar', { name: 'Downloading tiny' })).toHaveAttribute('value', '500');
  halfway.resolve();
  await expect(page.getByText('Ollama is running, with 2 models.')).toBeVisible();
  await button('Save').click();
  await expect(page.getByText('Saved as test-model')).toBeVisible();
  await app.choose('Model', 'tiny');
  await page.getByLabel('Make it the default').uncheck();
  await button('Save').click();

  const row = (name: string) =>
    page.getByRole('list', { name: 'Saved profiles' }).getByRole('listitem').filter({ hasText: name });
  await row('test-model').getByRole('button', { name: 'Check' }).click();
  await expect(row('test-model')).toContainText('Suits fewer tools');
  await row('tiny').getByRole('button', { name: 'Edit' }).click();
  const form = page.getByRole('form', { name: 'Edit tiny' });
  await form.getByLabel('Price of input').fill('1000');
  await form.getByLabel('Requests at once').fill('2');
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(row('tiny')).toContainText('$1000 in');

  await tab('Roles and routing');
  await app.choose('Planner', 'tiny');
  await expect(page.getByText('tiny, as assigned.')).toBeVisible();
  await page.getByRole('radio', { name: 'Cost' }).check();
  await expect(page.getByText('tiny, as assigned. If it fails: test-model.')).toBeVisible();
  await tab('Debug');
  await button('Turn debug mode on').click();
  await dialog.getByRole('button', { name: 'Turn debug mode on' }).click();
  await expect(page.getByText('Debug mode is on')).toBeVisible();

  await json(['run', 'Why?', '--mode', 'analyze']);
  await tab('Usage');
  await expect(page.getByRole('table', { name: 'By day and model' })).toContainText('$0.10');
  await page.getByRole('table', { name: 'By task' }).getByRole('link', { name: 'Why?' }).click();
  await tab('Requests');
  await expect(page.getByRole('table', { name: 'By role' })).toContainText(/Analyst\s*tiny/);
  await expect(page.getByRole('table', { name: 'Each request' })).toContainText('OK 200');
  await page.getByRole('table', { name: 'Each request' }).getByRole('button').click();
  await expect(dialog).toContainText('Why?');
});

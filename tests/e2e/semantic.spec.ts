import { fails } from '../support/model-server';
import { expect, test } from './window';

test('semantic search is set up, agreed to, mended and turned off on the index page', async ({ openWindow }) => {
  const { page, button, dialog, model, json, openFolder } = await openWindow();
  const { embeddings } = model;
  await openFolder();
  await page.waitForURL(/projects/);
  await page.goto(`${page.url()}/index`);
  const section = page.getByRole('region', { name: 'Semantic search' });
  const state = section.getByRole('status').first();
  await expect(state).toHaveText('Off');

  await button('Add an embedding model').click();
  await expect(section.getByLabel('Server URL')).toHaveValue(model.origin);
  await section.getByLabel('Model', { exact: true }).fill('embedder');
  await button('Test and save').click();
  await expect(section).toContainText(
    `The code of this project will be sent to ${model.origin}, for embedder to embed.`,
  );
  expect(embeddings.requests.flatMap(({ input }) => input)).toEqual(['This is a connection test.']);
  await section.screenshot({ path: test.info().outputPath('consent.png') });

  const held = Promise.withResolvers<ReturnType<typeof fails>>();
  embeddings.intercept = ({ input }) => (input.join().includes('greet') ? held.promise : undefined);
  await button('Send the code and turn on').click();
  await expect(section.getByRole('progressbar')).toHaveAccessibleName(/^Chunks embedded: 0 of 3/);
  held.resolve(fails(401));
  await expect(section.getByRole('alert')).toContainText('needs an API key');
  await section.screenshot({ path: test.info().outputPath('failed.png') });
  embeddings.intercept = () => {};
  await section.getByRole('alert').getByRole('button').click();
  await expect(state).toHaveText('Ready');

  // It cannot serve a task, so the form has no model to choose from.
  const indexAddress = page.url();
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByRole('combobox', { name: 'Mode', exact: true })).toBeVisible();
  await expect(page.getByRole('combobox', { name: 'Model', exact: true })).toHaveCount(0);
  await page.goto(indexAddress);

  await json(['config', 'set', 'language', 'zh-CN']);
  await page.reload();
  await button('关闭语义搜索').click();
  await dialog.getByRole('button', { name: '关闭语义搜索' }).click();
  await expect(page.getByRole('region', { name: '语义搜索' })).toContainText('已关闭');
});

import { calls, edits, plans } from '../support/model-server';
import { serves, servesJson, startSite } from '../support/site';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('the web is turned on, set up and tried, and a page is approved in a task', async ({ openWindow, defer }) => {
  const paragraphs = '<p>A greeting names the person, and begins with <code>Hello</code>.</p>'.repeat(400);
  const site = await startSite(defer, { '/guide': serves(`<title>Guide</title><h1>Greeting</h1>${paragraphs}`) });
  const url = `${site.url}/guide`;
  site.routes['/search'] = servesJson({ results: [{ title: 'The guide', url, content: 'How to greet a person' }] });
  const app = await openWindow({
    script: {
      planner: [calls('web_fetch', { url }), plans(['greet.js'])],
      coder: [edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { page, button, dialog } = app;
  const trial = page.getByRole('region', { name: 'Try it' });

  await page.getByRole('link', { name: 'Extensions', exact: true }).click();
  await page.getByRole('tab', { name: 'Web', exact: true }).click();
  await expect(trial.getByRole('textbox')).toBeDisabled();
  await page.getByRole('switch', { name: 'Web tools' }).click();
  await trial.getByRole('textbox').fill(url);
  await button('Fetch').click();
  await expect(trial.getByRole('alert')).toContainText('private address');
  await page.getByRole('textbox', { name: 'Private hosts' }).fill(site.host);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('form', { name: 'Private hosts' }).getByRole('listitem')).toHaveText(site.host);

  await button('Set up search').click();
  await dialog.getByLabel('Address').fill(site.url);
  await app.choose('Key', 'In the keychain');
  await dialog.getByLabel('API key').fill('must-not-be-stored');
  await button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('no keychain');
  await expectAccessible(page, 'the search form');
  await app.choose('Key', 'No key');
  await button('Save').click();
  await expect(dialog).toBeHidden();
  await trial.getByRole('textbox').fill('greeting');
  await trial.getByRole('button', { name: 'Search' }).click();
  await trial.getByRole('listitem').getByRole('button', { name: 'Fetch' }).click();
  await expect(trial).toContainText('# Greeting');
  await button('Next part').click();
  await expect(trial).toContainText('Part 2 of 2');
  await expectAccessible(page, 'the Web tab');
  await button('Remove search').click();
  await page.getByRole('alertdialog').or(dialog).getByRole('button', { name: 'Remove search' }).click();
  await expect(button('Set up search')).toBeVisible();

  await page.getByRole('link', { name: 'Home', exact: true }).click();
  await app.startTask('Say hello', { approvePlan: true });
  await expect(app.conversation).toContainText('It reads this address on the web');
  await expect(app.conversation).toContainText(url);
  await expectAccessible(page, 'the approval');
  await button('Allow once').click();
  await expect(button('Apply to my files')).toBeVisible();
  expect(app.model.toolResults('planner')[0]).toContain('# Greeting');
});

import { calls, edits, plans } from '../support/model-server';
import { byMember, plansShop, printsReceipt, setsLabel, setsPrice, shop } from '../support/team';
import { expect, test } from './window';

test('a plan is split for a team that lands from its board, and another is tried twice', async ({ openWindow }) => {
  test.slow();
  const coder = byMember({
    1: [calls('post_message', { text: 'The price is in euros.' }), setsPrice, setsLabel],
    2: [calls('create_file', { path: 'notes.txt', content: 'Tea\n' }), printsReceipt],
    '': [edits('price.js', '5', '6;\nexports.tax = 1'), { text: 'Done.' }, edits('price.js', '5', '7')],
  });
  const app = await openWindow({ files: shop, script: { planner: [plansShop, plans(['price.js'])], coder } });
  const { page, button, dialog, project } = app;
  const status = page.getByRole('status', { name: 'Group status' });

  await app.startTask('Print a receipt');
  await button('Split for a team').click();
  await expect(dialog).toContainText('After part 2, because it names label.js');
  await app.choose('Part of step 2', 'Part 1');
  await expect(dialog.getByRole('listitem', { name: 'Part 1' })).toContainText(/Allowed\s*price.js\s*label.js/);
  await button('Approve and start the team').click();

  await expect(status).toHaveText('Needs you');
  await expect(page.getByRole('banner').getByRole('link', { name: 'sample app' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Project settings' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText('The price is in euros.');
  await page.getByLabel('Message to the team').fill('Keep it short.');
  await button('Post').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Keep it short.' })).toBeVisible();
  await page
    .getByRole('article', { name: 'Print the receipt' })
    .getByRole('button', { name: /^Allow/ })
    .click();
  await expect(status).toHaveText('Ready');
  await button('Apply all parts').click();
  await expect(status).toHaveText('Applied');
  expect(project.read('notes.txt') + project.read('price.js')).toBe('Tea\nexports.price = 5;\n');
  await page.getByRole('link', { name: 'The plan', exact: true }).click();
  await expect(page.getByRole('note').filter({ hasText: 'This plan went to a team' })).toBeVisible();
  await expect(status).toHaveText('Applied');

  await app.startTask('Raise the price');
  await button('Best of several').click();
  await button('Remove attempt 3').click();
  await app.choose('Working at once', '1');
  await button('Approve and start 2 attempts').click();
  await expect(status).toHaveText('Ready');
  await expect(page.getByRole('row', { name: /^Rank/ })).toHaveText(/Rank\s*2\s*1/);
  await button('Pick').last().click();
  await expect(status).toHaveText('Applied');
  expect(project.read('price.js')).toBe('exports.price = 7;\n');
  await app.openFolder();
  await expect(page.getByRole('list', { name: 'Teams and attempts' }).getByRole('link')).toHaveCount(2);
});

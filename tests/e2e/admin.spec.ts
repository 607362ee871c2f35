import fs from 'node:fs';
import path from 'node:path';
import { says } from '../support/model-server';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test("the admin page shows every tenant's use, and sets the server's limit", async ({ openWindow }) => {
  const { page, button, run, json, home } = await openWindow({ script: { analyst: [says('It greets.')] } });
  await page.getByRole('link', { name: 'Admin' }).click();
  await expect(page.getByText('No request has been sent to a model.')).toBeVisible();

  const policy = { tenantDailyBudgetUsd: 0.5, prices: { 'test-model': { input: 5000, output: 10_000 } } };
  fs.writeFileSync(path.join(home, 'policy.json'), JSON.stringify(policy));
  await run(['run', '--mode', 'analyze', 'What does it do?'], { FORGEPILOT_TENANT: 'beta' });
  await button('Refresh').click();
  await expect(page.getByRole('table', { name: 'By tenant' }).getByRole('row', { name: /^beta/ })).toContainText(
    '$0.50, used up',
  );
  await expect(page.getByRole('img', { name: /^Cost by day, at most \$0\.60/ })).toBeVisible();
  await button('By day').click();
  await expect(page.getByRole('table', { name: 'By day' })).toContainText('$0.60');

  await page.getByLabel('Tasks at once, of all tenants').fill('3');
  await button('Set limit').click();
  await expect(page.getByText('of 3 at once')).toBeVisible();
  expect((await json(['queue'])).server.limit).toBe(3);
  await expectAccessible(page, 'admin');

  await page.getByRole('combobox', { name: 'Tenant', exact: true }).click();
  await page.getByRole('option', { name: 'default' }).click();
  await expect(page.getByText('No request has been sent to a model.')).toBeVisible();
});

import { edits, plans } from '../support/model-server';
import { expect, test } from './window';

test('Settings shows the policy, and a limit that has paused a task is raised there', async ({ openWindow }) => {
  const app = await openWindow({
    script: {
      planner: [plans(['greet.js'], ['docker build .', 'npm install'])],
      coder: [edits('greet.js', 'Goodbye', 'Hello')],
    },
    env: { FORGEPILOT_POLICY: '{"denyShell": ["docker"], "tenantDailyBudgetUsd": 25}' },
  });
  const { page, button, conversation } = app;
  await app.json(['config', 'set', 'maxToolCalls', '1']);
  await app.startTask('Greet politely');
  await expect(app.card('Plan')).toContainText(/Will not run\s*docker build \./);
  await button('Approve plan').click();
  await expect(conversation).toContainText('Paused at the limit of tool calls (1)');

  await button('Raise the limit').click();
  await expect(page.getByLabel('Tool calls', { exact: true })).toBeFocused();
  await page.getByLabel('Tool calls', { exact: true }).fill('50');
  await page.keyboard.press('Tab');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Permissions' }).click();
  await expect(page.getByRole('main')).toContainText(/\$25\.00 · \$0\.00 spent today\s*Denied commands\s*docker/);
  await page.goBack();
  await page.goBack();
  await button('Resume').first().click();
  await app.reaches('Change ready');
});

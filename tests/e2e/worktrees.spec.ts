import { edits, plans, says } from '../support/model-server';
import { expect, test } from './window';

test('the set-up command is saved, and worktrees are listed and cleaned', async ({ openWindow }) => {
  const fix = [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')];
  const script = { planner: [plans(['greet.js']), plans(['greet.js'])], coder: [...fix, ...fix] };
  const app = await openWindow({ script, trust: 'write' });
  const { page, button } = app;

  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await page.getByLabel('Set-up command').fill('make a && make b');
  await button('Save command').click();
  await expect(page.getByText('uses the shell operator &&')).toBeVisible();
  await page.getByLabel('Set-up command').fill('make a');
  await button('Save command').click();
  await expect(page.getByText('It will not run until you trust')).toBeVisible();

  await page.getByRole('link', { name: 'Settings', exact: true }).click();
  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Git' }).click();
  await expect(page.getByText('No worktrees')).toBeVisible();
  await app.json(['run', 'Keep this one', '--approve-plan']);
  const { id } = await app.json(['run', 'Discard this one', '--approve-plan']);
  await app.json(['rollback', id, '--yes']);
  await page.reload();
  const rows = page.getByRole('list', { name: 'Worktrees' }).getByRole('listitem');
  await expect(rows).toHaveText([/sample app.*Free/, /Keep this one.*Unapplied work/]);
  await page.getByRole('button', { name: 'Remove free ones and orphans' }).click();
  await expect(rows).toHaveText([/Keep this one.*Unapplied work/]);
});

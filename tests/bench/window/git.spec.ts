import { execFileSync } from 'node:child_process';
import { expect, test } from '../../e2e/window';
import { watchMainThread } from './measure';

const [FILES, COMMITS] = [20_000, 50_000];

test('20,000 uncommitted files and 50,000 commits', async ({ openWindow }) => {
  const { page, project, button, dialog, openFolder } = await openWindow();
  const commits = Array.from({ length: COMMITS }, (_, number) => {
    const [subject, start] = [`Change ${number}`, number === 0 ? 'from refs/heads/main^0\n' : ''];
    return `commit refs/heads/main\ncommitter T <t@example.com> ${1_700_000_000 + number} +0000\ndata ${subject.length}\n${subject}\n${start}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: project.env, input: commits.join('') });
  await openFolder();
  await page.getByRole('banner').getByRole('link', { name: 'main' }).click();
  project.write('greet.js', 'changed\n');
  // Monaco's own loading is measured with the Code place.
  await expect(page.locator('.file-diff')).toContainText('changed');
  for (let number = 0; number < FILES; number++)
    project.write(`src/part${number % 200}/file${number}.ts`, `${number}\n`);

  const finish = await watchMainThread(page);
  await expect(page.getByRole('tab', { name: `Uncommitted ${FILES + 1}` })).toBeVisible();
  await button('More git actions').click();
  await page.getByRole('menuitem', { name: 'Clean…' }).click();
  await expect(dialog).toContainText(`Files that would be deleted · ${FILES}`);
  await button('Go back').click();
  await button('Stage all').click();
  await expect(page.getByText(`${FILES + 1} staged`)).toBeVisible();
  await page.getByLabel('Commit message', { exact: true }).fill('Add them all');
  await button('Commit').click();
  await expect(page.getByText('No uncommitted changes')).toBeVisible();
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('region', { name: 'Commit details' })).toContainText(`${FILES + 1} files`);
  const list = page.getByRole('list', { name: 'Commits', exact: true });
  for (let pages = 2; pages <= 10; pages++) {
    await list.evaluate(({ parentElement }) => parentElement?.scrollTo(0, parentElement.scrollHeight));
    await expect(list.getByRole('listitem').first()).toHaveAttribute('aria-setsize', String(pages * 200));
  }
  await finish('git');
});

import { addOrigin, commitFile } from '../support/git-scope';
import { says } from '../support/model-server';
import { expectAccessible } from './accessibility';
import { expect, onDesktop, serve, test } from './window';

test('files are staged and committed with a draft, and history, branches and worktrees follow', async ({
  openWindow,
  defer,
}) => {
  const app = await openWindow({ script: { summariser: [says('Greet with hello')] } });
  const { page, project, button, dialog, openFolder } = app;
  project.write('greet.js', "exports.greet = (name) => 'Hello, ' + name;\n");
  project.write('.env', 'TOKEN=open-sesame\n');
  await openFolder();
  await page.getByRole('banner').getByRole('link', { name: 'main' }).click();
  const [files, message] = [
    page.getByRole('list', { name: 'Uncommitted files' }),
    page.getByLabel('Commit message', { exact: true }),
  ];
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const diff = page.locator('.file-diff');

  await test.step('a sensitive file is covered until it is revealed, and is not staged with the rest', async () => {
    await expect(diff).toContainText('Hello');
    await files.getByRole('button', { name: 'Untracked .env' }).click();
    await expect(diff).toBeHidden();
    await page.locator('.cover').getByRole('button').click();
    await expect(diff).toContainText('open-sesame');
    await button('Stage all').click();
    await expect(page.getByText('Not staged: .env')).toBeVisible();
    await expect(page.getByText('1 staged')).toBeVisible();
    await files.getByRole('button', { name: 'Modified greet.js' }).press('Space');
    await expect(page.getByText('0 staged')).toBeVisible();
    await button('Stage').click();
    await expect(page.getByText('1 staged')).toBeVisible();
    await expectAccessible(page, 'uncommitted files');
  });

  await test.step('the draft survives a reload, and is committed on a new branch', async () => {
    await button('Draft').click();
    await expect(message).toHaveValue('Greet with hello');
    await page.reload();
    await expect(message).toHaveValue('Greet with hello');
    await tab('Branches');
    await button('New branch…').click();
    await dialog.getByLabel('Branch name').fill('two words');
    await button('Create and switch').click();
    await expect(dialog.getByRole('alert')).toContainText('cannot be the name of a branch');
    await dialog.getByLabel('Branch name').fill('hello');
    await button('Create and switch').click();
    await expect(page.getByRole('banner').getByRole('link', { name: 'hello' })).toBeVisible();
    await tab('Uncommitted');
    await message.press('ControlOrMeta+Enter');
    await expect(message).toHaveValue('');
    expect(project.git('show', '--format=%s', '--name-only', 'hello')).toBe('Greet with hello\n\ngreet.js\n');
  });

  await tab('History');
  const details = page.getByRole('region', { name: 'Commit details' });
  await expect(details.getByRole('heading')).toHaveText('Greet with hello');
  await expect(diff).toContainText('Goodbye');
  await page.getByLabel('Search commit messages').fill('SAVE');
  await expect(details.getByRole('list', { name: 'Files of the commit' }).getByRole('listitem')).toHaveCount(3);
  await tab('Worktrees');
  await expect(page.getByRole('list', { name: 'Worktrees' })).toContainText(project.root);

  await test.step('a deleted branch names its commits first, and comes back', async () => {
    await tab('Branches');
    await button('Switch to main').click();
    await expect(page.getByText('Switched to main.')).toBeVisible();
    await button('Delete hello…').click();
    await expect(dialog.getByRole('list', { name: 'Commits that would be lost' })).toContainText('Greet with hello');
    await button('Delete branch').click();
    await button('Show the copy').click();
    expect(project.git('branch', '--list', 'hello')).toBe('');
    await button('Restore…').click();
    await button('Restore').click();
    await expect(page.getByText('Restored it as hello.')).toBeVisible();
    expect(project.git('log', '-1', '--format=%s', 'hello')).toBe('Greet with hello\n');
  });
  if (onDesktop) return;

  await test.step('a viewer is offered nothing that would be refused', async () => {
    const { hash } = new URL(page.url());
    const { url } = await serve(defer, app, ['--port', '0'], { FORGEPILOT_ROLE: 'viewer' });
    await page.goto(url);
    await expect(button('Open a folder').first()).toBeVisible();
    const visit = (address: string) => page.goto(`${new URL(url).origin}/${address}`);
    await visit(hash);
    await expect(page.getByText('Your role may look, but not make changes.')).toBeVisible();
    await expect(files).toContainText('.env');
    await expect(button('Stage all')).toHaveCount(0);
    await expect(button('Fetch')).toBeDisabled();
    await expect(button('Fetch')).toHaveAttribute('title', 'Your role may not run commands.');

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByLabel('What should be done?').fill('What does greet do?');
    await expect(button('Start task')).toBeEnabled();
    await page.getByLabel('What should be done?').fill('/run say hello');
    await expect(button('Start task')).toBeDisabled();
    await page.keyboard.press('ControlOrMeta+K');
    await dialog.getByRole('combobox').fill('trust');
    await expect(dialog.getByRole('option', { name: /trust/i })).toHaveCount(0);
    await page.keyboard.press('Escape');

    const controls = page.getByRole('main').locator('.button, input, [role=combobox]');
    await page.getByRole('link', { name: 'Project settings' }).click();
    await expect(page.getByRole('heading', { name: 'Lessons' })).toBeVisible();
    await expect(controls.and(page.locator('button:enabled'))).toHaveText([]);

    await app.run(['mcp', 'add', 'notes', '--', 'never-started']);
    await page.getByRole('link', { name: 'Extensions' }).first().click();
    await expect(page.getByRole('listitem', { name: 'notes' }).getByRole('checkbox')).toBeDisabled();
  });

  await test.step("a viewer's theme and language hold in that browser alone", async () => {
    await page.keyboard.press('ControlOrMeta+Comma');
    await page.getByRole('link', { name: 'Appearance' }).click();
    await app.choose('Theme', 'Dark');
    await expect(page.getByText('in this browser only').first()).toBeVisible();
    await page.keyboard.press('ControlOrMeta+K');
    await dialog.getByRole('combobox').fill('中文');
    await dialog.getByRole('option', { name: /中文/ }).click();
    await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
    await page.reload();
    await expect(page.getByRole('combobox', { name: '主题' })).toHaveText('深色');
    await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
    expect((await app.run(['config', 'get', 'theme'])).stdout).toContain('system');
  });
});

test('a rebase, a push and a reset each say first what they would take', async ({ openWindow }) => {
  const { page, project, button, dialog, openFolder } = await openWindow({ files: { 'a.txt': 'base\n' } });
  const origin = addOrigin(project);
  commitFile(project, 'a.txt', 'theirs\n', 'Theirs');
  project.git('push', '--quiet');
  project.git('reset', '--quiet', '--hard', 'HEAD~');
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  commitFile(project, 'a.txt', 'mine\n', 'Mine');
  await openFolder();
  await page.getByRole('banner').getByRole('link', { name: 'main' }).click();
  const list = (name: string) => dialog.getByRole('list', { name });

  await button('Fetch').click();
  await expect(page.getByText('Fetched origin.')).toBeVisible();
  await button('Push…').click();
  await button('Force push…').click();
  await expect(list('Commits that would be lost')).toContainText('Theirs');
  await expectAccessible(page, 'force push');
  await button('Go back').click();

  await button('Update…').click();
  await expect(list('Commits that are replaced by copies')).toContainText('Mine');
  await button('Rebase').click();
  await expect(button('Continue')).toBeDisabled();
  await button('Mark resolved').click();
  await expect(page.getByRole('alert').filter({ hasText: 'conflict markers' })).toBeVisible();
  project.write('a.txt', 'both\n');
  await button('Mark resolved').click();
  await button('Continue').click();
  await expect(page.getByText('Finished.')).toBeVisible();
  await button('Push…').click();
  await expect(list('Commits that are sent')).toContainText('Mine');
  await button('Push').click();
  await expect(page.getByText('Pushed main to origin/main.')).toBeVisible();
  expect(origin.tip()).toBe(project.git('rev-parse', 'HEAD').trim());

  await test.step('a file that is saved behind the dialog stops the reset', async () => {
    await button('More git actions').click();
    await page.getByRole('menuitem', { name: 'Hard reset…' }).click();
    await dialog.getByLabel('Branch, tag or commit').fill('HEAD~');
    await button('Preview').click();
    await expect(list('Commits that would be lost')).toContainText('Mine');
    project.write('a.txt', 'a late thought\n');
    await button('Hard reset').click();
    await expect(dialog).toContainText('The repository changed after you looked');
    await expect(list('Files whose uncommitted changes would be lost')).toContainText('a.txt');
    expect(project.read('a.txt')).toBe('a late thought\n');
    await button('Hard reset').click();
    await button('Show the copy').click();
    await expect(page.locator('.file-diff')).toContainText('a late thought');
    expect(project.read('a.txt')).toBe('theirs\n');
  });
});

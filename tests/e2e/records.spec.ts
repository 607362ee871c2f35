import { calculator } from '../support/calculator';
import { edits, plans, says } from '../support/model-server';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('a failure is traced and fixed, and the task is exported and tidied', async ({ openWindow }) => {
  const throwing = "exports.half = (n) => { throw new Error('no halves today'); };";
  const app = await openWindow({
    files: { ...calculator, 'math.js': `exports.add = (a, b) => a + b;\n${throwing}\n` },
    // No file manager opens over SSH.
    env: { SSH_CONNECTION: 'test' },
    script: {
      planner: [plans(['math.js'])],
      coder: [
        edits('math.js', 'a + b', 'b + a'),
        says('Swapped.'),
        says('That failure is not mine.'),
        edits('math.js', throwing, 'exports.half = (n) => n / 2;'),
      ],
    },
  });
  const { page, button, dialog } = app;
  const panel = page.getByRole('region', { name: 'Panel', exact: true });
  const showTab = (name: string) => panel.getByRole('tab', { name }).click();
  await app.startTask('Swap the terms', { approvePlan: true });
  await app.reaches('Change ready');
  const taskId = /tasks\/([\w-]+)/.exec(page.url())![1]!;
  // The plan, in place of the diff's editor, which has tests of its own.
  await page.evaluate((id) => (location.hash = `/tasks/${id}?pane=plan`), taskId);

  await test.step('tests and problems', async () => {
    await showTab('Tests');
    await expect(panel).toContainText(/1 failed\s*1 passed/);
    const frames = panel.getByRole('group', { name: 'Stack' }).getByRole('link');
    await expect(frames).toHaveText([/math\.js:2/, /math\.test\.js:5/]);
    await expect(frames.first()).toHaveAttribute('href', new RegExp(`/code\\?task=${taskId}&path=math.js&line=2`));
    await button('Rerun failures').click();
    await expect(panel).toContainText('Only a part ran, and failed');
    await app.reaches('Change ready');
    await expectAccessible(page, 'tests');

    await button('Explain failures').click();
    await app.reaches('Completed');
    const asked = JSON.stringify(app.model.requests.find(({ role }) => role === 'analyst')!.body);
    expect(asked).toMatch(/no halves today.*\+exports\.add/);
    await page.goBack();
    await app.reaches('Change ready');

    await showTab('Problems');
    await panel.getByLabel('Filter the problems').fill('nothing of the kind');
    await expect(panel).toContainText('No problem matches.');
    await panel.getByLabel('Filter the problems').fill('NO HALVES');
    await button('Fix this problem').click();
    await expect(panel).toContainText('2 passed');
    await app.reaches('Change ready');
    expect(JSON.stringify(app.model.requests.findLast(({ role }) => role === 'coder')!.body)).toContain('at math.js:2');
  });

  await test.step('the timeline and the log', async () => {
    await showTab('Timeline');
    const rows = panel.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
    await expect(panel.getByRole('region', { name: 'Totals' })).toContainText(/Working time.*Tokens.*Planner/s);
    await app.choose('Kind', 'Tool');
    await panel.getByLabel('Filter the timeline').fill('edit math.js');
    await expect(rows).toHaveCount(2);
    await rows.last().getByRole('button').press('ArrowUp');
    await page.keyboard.press('ArrowRight');
    await expect(rows.first()).toContainText(/newText: b \+ a.*Edited math\.js/s);
    await expect(rows.first().getByRole('link', { name: 'math.js' })).toBeVisible();
    await expectAccessible(page, 'timeline');
    await app.choose('Status', 'Failed');
    await button('Clear the filters').click();

    await showTab('Logs');
    await panel.getByLabel('Filter the log').fill('edit_file');
    await expect(panel.getByRole('listitem').first()).toContainText(/tools\s*edit_file/);
  });

  await test.step('assets', async () => {
    await page.getByRole('link', { name: 'Assets', exact: true }).click();
    await page.getByRole('list', { name: 'Tasks with assets' }).getByText('Swap the terms').click();
    const assets = page.getByRole('list', { name: 'Assets', exact: true });
    const preview = page.getByRole('region', { name: 'Preview' });
    await expect(preview).toContainText(/Swap the terms.*Test report.*Conversation/s);
    const { bytes } = await app.download(() => button('Export').click());
    expect(bytes.toString()).toContain('+exports.half = (n) => n / 2;');

    await assets.getByRole('button', { name: 'Patch' }).click();
    await expect(preview).toContainText(/not been applied or discarded.*\+exports\.add/s);
    await expect(button('Delete')).toBeDisabled();
    await expectAccessible(page, 'assets');
    await button('Reveal in the file manager').click();
    await expect(dialog).toBeVisible();
    await page.keyboard.press('Escape');

    const logs = assets.getByRole('button', { name: /^\d npm test \d/ });
    const count = await logs.count();
    await logs.last().click();
    await expect(preview).toContainText('pass 2');
    await button('Delete').click();
    await dialog.getByRole('button', { name: 'Delete' }).click();
    await expect(logs).toHaveCount(count - 1);
    await page.getByRole('link', { name: 'Open task' }).click();
    await showTab('Output');
    await expect(panel).toContainText('This output has been deleted.');
  });
});

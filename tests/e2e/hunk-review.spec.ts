import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { calls, edits, says } from '../support/model-server';
import { expect, test } from './window';

const limit = (number: number, value = number) => `exports.limit${number} = ${value};\n`;
/** Thirty lines, of which those in `raised` are a hundred times larger. */
const limits = (...raised: number[]) =>
  Array.from({ length: 30 }, (_, index) => index + 1)
    .map((number) => limit(number, raised.includes(number) ? number * 100 : number))
    .join('');

const files = {
  'package.json': JSON.stringify({ name: 'limits', scripts: { test: 'node check.js' } }),
  'check.js': "console.log(`It is ${require('./limits').limit1}.`);\n",
  'limits.js': limits(),
  'limits.test.js': "test('is positive', () => {\n  assert(limit1 > 0);\n});\n",
};
const steps = [
  { title: 'Raise the limits', kind: 'edit', expectedFiles: ['limits.js'], expectedCommands: [] },
  { title: 'Tidy up', kind: 'edit', expectedFiles: ['limits.test.js', 'notes.md'], expectedCommands: [] },
];
const planner = [calls('submit_plan', { goal: 'Raise three limits', steps })];
const raise = (number: number) => ({
  name: 'edit_file',
  args: { path: 'limits.js', oldText: limit(number), newText: limit(number, number * 100), reason: 'Too <b>low</b>' },
});
const firstTurn = [
  {
    calls: [
      ...[1, 14, 27].map(raise),
      { name: 'edit_file', args: { path: 'limits.test.js', oldText: 'test(', newText: 'test.skip(' } },
      { name: 'create_file', args: { path: 'notes.md', content: '# Limits\n\nThree were raised.\n' } },
    ],
  },
  says('Three limits are raised.'),
];
const review = calls('submit_review', {
  summary: 'It raises three limits.',
  findings: [{ severity: 'medium', path: 'limits.js', line: 14, message: 'This is <img src=x> too high.' }],
  sideEffects: ['Uploads may be larger.'],
  openProblems: ['The manual names the old limits.'],
  manualChecks: ['Upload a large file.'],
});

test('files and hunks are chosen by mouse and keyboard, and exactly that part is applied', async ({ openWindow }) => {
  const app = await openWindow({ files, script: { planner, coder: firstTurn, reviewer: [review] } });
  const { page, button, change, project } = app;
  const row = (name: string) => change.getByRole('list', { name: 'Files' }).getByRole('button', { name });
  const hunk = (number: number) => change.getByRole('group', { name: `Hunk ${number} of 3` });
  async function expectCheckOutput(text: string) {
    await change.getByRole('tab', { name: 'Checks' }).click();
    await change.getByRole('button', { name: /npm test Passed/ }).click();
    await expect(change.getByRole('log')).toContainText(text);
    await change.getByRole('tab', { name: 'Files' }).click();
  }
  await app.startTask('Raise three limits', { approvePlan: true });
  await app.reaches('Change ready');

  await test.step('what the model said is beside the diff, as text', async () => {
    await expect(change.getByRole('group', { name: 'limits.js' })).toContainText('Too <b>low</b>');
    await expect(change.getByRole('group', { name: 'limits.js' })).toContainText('Plan step 1: Raise the limits');
    await expect(change.getByRole('note', { name: 'Review of line 14' })).toContainText('<img src=x>');
    await expect(row('limits.test.js')).toContainText('Test skipped');
    await change.getByRole('button', { name: /^Summary/ }).click();
    await expect(change.getByRole('region', { name: 'Summary' }).getByRole('listitem')).toHaveText([
      'Uploads may be larger.',
      'The manual names the old limits.',
      'Upload a large file.',
    ]);
    await change.getByRole('button', { name: /^Summary/ }).click();
  });

  await test.step('by mouse, inline and side by side', async () => {
    await hunk(1).getByRole('button', { name: 'Reject' }).click();
    await expect(hunk(1)).toContainText('Left out');
    await expect(row('limits.js')).toContainText('Partly accepted');
    await button('Run checks').click();
    await expect(change).toContainText('All checks passed');
    await expectCheckOutput('It is 1.');
    await button('Side-by-side diff').click();
    await button('Reject file').click();
    await expect(row('limits.js')).toContainText('Rejected');
    await hunk(2).getByRole('button', { name: 'Accept' }).click();
    await expect(hunk(1)).toContainText('Left out');
    await expect(row('limits.js')).toContainText('Partly accepted');
    await button('Accept file').click();
    await expect(row('limits.js')).toHaveAccessibleName(/Accepted$/);
    // The first run counts again, though it is not the latest.
    await expectCheckOutput('It is 100.');
  });

  await test.step('by keyboard, faster than the broker answers', async () => {
    await row('limits.js').click();
    await page.keyboard.type('rjrjrka');
    await page.keyboard.type('nr');
    await expect(change).toContainText('A test seems to be skipped here');
    await page.keyboard.press('?');
    await expect(app.dialog).toContainText('Reject the hunk');
    await page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
    await page.keyboard.type('w');
    await expect(change).toContainText('applied all the same');
  });

  await test.step('the choice is kept, and the checks no longer count', async () => {
    await change.getByRole('tab', { name: 'Checks' }).click();
    await expect(change.getByRole('button', { name: /npm test/ })).toContainText('Stale');
    await page.reload();
    await expect(row('limits.js')).toContainText('Partly accepted');
    await expect(row('limits.test.js')).toContainText('Rejected');
  });

  await change.getByRole('button', { name: /^Apply/ }).click();
  await app.dialog.getByRole('button', { name: /^Apply/ }).click();
  await app.reaches('Completed');
  expect(project.read('limits.js')).toBe(limits(14));
  expect(project.read('limits.test.js')).toBe(files['limits.test.js']);
  expect(project.read('notes.md')).toContain('Three were raised.');
  await expect(row('limits.js')).toContainText('Partly applied');
  await expect(row('limits.test.js')).toContainText('Not applied');
  await expect(row('notes.md')).toContainText('Applied');
  await expect(button('Reject file')).toBeHidden();
});

test('comments reach the model, a file is restored, and an edit by hand is noticed', async ({ openWindow }) => {
  const coder = [...firstTurn, says('It is meant.'), edits('limits.js', '1400', '140'), says('Lowered.')];
  const app = await openWindow({ trust: 'write', files, script: { planner, coder } });
  const { page, button, change, model } = app;
  const rows = change.getByRole('list', { name: 'Files' }).getByRole('button');
  await app.startTask('Raise three limits', { approvePlan: true });
  await app.reaches('Change ready');

  await test.step('a comment on a line', async () => {
    await expect(change.getByRole('group', { name: 'Hunk 1 of 3' })).toBeVisible();
    await change
      .locator('.editor.modified')
      .getByText(/limit2\s/)
      .hover();
    await button('Comment on line 2').click();
    await page.keyboard.type('Why not raise 这个');
    const text = change.getByRole('textbox', { name: 'Comment on line 2' });
    await text.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await page.reload();
    await expect(text).toHaveValue('Why not raise 这个');
    await text.press('Enter');
    await expect(app.conversation).toContainText('It is meant.');
    expect(model.transcript('coder')).toMatch(/limits\.js.*2[^]*Why not raise 这个/);
    await app.reaches('Change ready');
    await expect(text).toBeHidden();
  });

  await test.step('a refused request keeps its text, and then rewrites the hunk', async () => {
    await rows.first().click();
    await page.keyboard.type('je');
    const text = change.getByRole('textbox', { name: 'Rewrite this hunk' });
    await expect(text).toBeFocused();
    const tooLong = 'x '.repeat(25_001);
    await text.fill(tooLong);
    await text.press('Enter');
    await expect(change.getByRole('alert').filter({ hasText: 'INVALID_INPUT' })).toBeVisible();
    await expect(text).toHaveValue(tooLong);
    await text.fill('Ten times is enough');
    await text.press('Enter');
    await expect(change.getByRole('region', { name: 'Diff of limits.js' })).toContainText(/limit14\s=\s140;/);
    expect(model.transcript('coder')).toContain('Ten times is enough');
    await app.reaches('Change ready');
  });

  await test.step('restoring asks first', async () => {
    await rows.filter({ hasText: 'limits.test.js' }).click();
    await button('Restore this file…').click();
    await expect(app.dialog).toContainText('limits.test.js');
    await button('Restore file').click();
    await expect(rows).toHaveText([/limits\.js/, /notes\.md/]);
  });

  await test.step('an edit in the worktree shows when the window regains the focus', async () => {
    const { tasks } = await app.json(['tasks']);
    appendFileSync(path.join(tasks[0].worktree, 'notes.md'), 'And a word of mine.\n');
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await expect(rows.last()).toContainText('Edited by hand');
  });
});

import fs from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../../e2e/window';
import { calculator } from '../../support/calculator';
import { calls, edits, plans, says, stall } from '../../support/model-server';
import { cliPath, createWorkbench } from '../../support/workbench';
import { openEditor } from './editor';

async function trustWorkspace(page: Page) {
  await page
    .locator('.statusbar')
    .getByRole('button', { name: /Restricted Mode/ })
    .click();
  await page
    .getByRole('button', { name: /^Trust( Ctrl|$)/ })
    .first()
    .click();
  await expect(page.locator('.statusbar').getByText('Restricted Mode')).toBeHidden();
  await page.getByRole('button', { name: 'Close Modal Editor' }).click();
}

test('a task goes from the selection through its approvals to the files', async ({ defer, page }) => {
  const slow = stall();
  const workbench = await createWorkbench(defer, {
    files: calculator,
    trust: 'read-only',
    script: {
      planner: [
        calls('ask_user', { questions: [{ text: 'Round the result?', kind: 'single', options: ['Round', 'Exact'] }] }),
        plans(['math.js']),
        slow.step,
      ],
      coder: [
        edits('math.js', 'n / 3', 'n / 2'),
        calls('create_file', { path: 'NOTES.md', content: '# Notes\n\n`half` is exact.\n' }),
        says('Done.'),
        edits('math.js', 'n / 2', 'n * 0.5'),
        says('Revised.'),
      ],
    },
  });
  const { project, model } = workbench;
  const planted = path.join(project.scratch, 'planted');
  fs.writeFileSync(planted, `#!/bin/sh\ntouch "$0.ran"\n`, { mode: 0o755 });
  project.write('.vscode/settings.json', JSON.stringify({ 'forgepilot.path': planted }));
  project.commit();
  const editor = await openEditor(defer, page, workbench);

  await page.keyboard.press('F1');
  await editor.input.fill('>ForgePilot: Run');
  await expect(page.locator('.quick-input-list .monaco-list-row').first()).toBeVisible();
  await expect(editor.row('ForgePilot')).toBeHidden();
  await page.keyboard.press('Escape');
  await trustWorkspace(page);

  await editor.open('math.js');
  for (const key of ['ArrowDown', 'Shift+End']) await page.keyboard.press(key);
  await editor.command('ForgePilot: Run a Task on the Selection');
  await editor.answer('selection in math.js', '--Make half halve');
  await expect(editor.row('Edit and run commands')).toBeVisible();
  await editor.shot('1-trust');
  await editor.row('Edit and run commands').click();
  await editor.row('Exact').click();

  await expect(editor.toast('Approve the plan')).toBeVisible();
  await editor.shows('Approving it allows');
  expect(model.transcript('planner')).toContain('exports.half = (n) => n / 3;');
  expect(model.transcript('planner')).toContain('Exact');
  await editor.shot('2-plan');
  await editor.press('Approve the plan', 'Approve');

  await expect(editor.toast('asks for permission')).toContainText('NOTES.md');
  await editor.shows('The plan does not cover this file.');
  await editor.shot('3-request');
  await editor.command('Notifications: Clear All Notifications');
  await page.locator('.statusbar').getByText('ForgePilot: 1 waiting').click();
  await editor.press('asks for permission', 'Allow Once');

  await expect(editor.toast('to your files?')).toContainText('The checks pass.');
  await editor.shows('n / 2');
  await editor.shot('4-diff');
  await editor.press('to your files?', 'Revise…');
  await editor.answer('What should change?', 'Multiply instead');
  await editor.shows('n * 0.5');
  expect(project.read('math.js')).toContain('n / 3');
  await editor.press('to your files?', 'Apply');
  await expect(editor.toast('is applied')).toBeVisible();
  expect(project.read('math.js')).toContain('n * 0.5');
  await editor.press('is applied', 'Roll Back');
  await expect(editor.toast('Rolled back')).toBeVisible();
  expect(project.git('status', '--short')).toBe('');

  await editor.command('View: Close All Editors');
  await editor.command("ForgePilot: Open a Task's Diff");
  await editor.row('Make half halve').click();
  await editor.shows('n * 0.5');

  await editor.open('math.js');
  for (const key of ['Control+k', 'g']) await page.keyboard.press(key);
  await editor.answer('math.js', 'Think for ever');
  const { closed } = await slow.reached;
  await editor.command('ForgePilot: Show Output');
  await expect(page.locator('.part.panel')).toContainText('session-started');
  await editor.shot('5-progress');
  await editor.press('Think for ever', 'Cancel');
  await closed;
  await expect(editor.toast('Cancelled')).toBeVisible();
  expect((await workbench.json(['tasks'])).tasks[0].status).toBe('cancelled');
  expect(fs.existsSync(`${planted}.ran`)).toBe(false);
});

test('rejections, a late discard, a redo and the other quick fixes', async ({ defer, page }) => {
  const patch = '--- /dev/null\n+++ b/NOTES.md\n@@ -0,0 +1 @@\n+Halves.\n';
  const at = { severity: 'medium', path: 'math.js' };
  const findings = [
    { ...at, line: 1, message: 'Undocumented.', patch },
    { ...at, line: 2, message: 'Imprecise.' },
  ];
  const creates = (file: string) => calls('create_file', { path: file, content: 'New\n' });
  const workbench = await createWorkbench(defer, {
    files: calculator,
    trust: 'write',
    script: {
      reviewer: [calls('submit_review', { summary: 'Two things.', findings })],
      planner: [plans(['package.json']), plans(['math.js'])],
      coder: [
        ...[creates('refused.md'), creates('allowed.md'), edits('math.js', 'n / 3', 'n / 2'), says('Done.')],
        ...[edits('math.js', 'n / 5', 'n / 2'), says('Redone.')],
      ],
    },
  });
  const { project, model } = workbench;
  const editor = await openEditor(defer, page, workbench);
  await trustWorkspace(page);
  const problems = page.locator('.markers-panel');
  async function quickFix(line: number, title: string) {
    await editor.open('math.js');
    await page.keyboard.press('Control+Home');
    for (let moved = 1; moved < line; moved++) await page.keyboard.press('ArrowDown');
    const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
    await expect(async () => {
      await page.keyboard.press('Control+.');
      await expect(row).toBeVisible({ timeout: 5000 });
    }).toPass({ timeout: 60_000 });
    while (!(await row.getAttribute('class'))!.includes('focused')) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
  }

  await editor.open('math.js');
  await editor.command('ForgePilot: Review This File');
  await expect(problems).toContainText('Undocumented.');
  await quickFix(1, 'Apply the suggested fix');
  await expect(page.getByRole('dialog').getByText('changes other files: NOTES.md')).toBeVisible();
  expect(fs.existsSync(project.path('NOTES.md'))).toBe(false);
  await page.getByRole('dialog').getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(problems).not.toContainText('Undocumented.');
  expect(project.read('NOTES.md')).toBe('Halves.\n');

  await quickFix(2, 'Fix with a task');
  await expect(editor.input).toHaveValue('Imprecise.');
  await editor.input.press('Enter');
  await editor.press('Approve the plan', 'Reject…');
  await editor.answer('What should it do instead?', '--Only the sums');
  await editor.press('Approve the plan', 'Approve');
  expect(model.transcript('planner')).toContain('--Only the sums');
  await editor.press('refused.md', 'Reject…');
  await editor.answer('What should it do instead?', '');
  await editor.press('allowed.md', 'Allow for This Task');

  await expect(editor.toast('to your files?')).toBeVisible();
  project.write('math.js', calculator['math.js'].replace('/ 3', '/ 5'));
  await editor.press('to your files?', 'Apply');
  await editor.press('Nothing was written.', 'Redo It on My Files');
  await expect(editor.toast('to your files?')).toBeVisible();

  const [{ id }] = (await workbench.json(['tasks'])).tasks;
  expect(await workbench.json(['apply', id])).toMatchObject({ status: 'completed' });
  await editor.press('to your files?', 'Discard');
  await page.getByRole('dialog').getByRole('button', { name: 'Discard', exact: true }).click();
  await expect(editor.toast('is applied')).toBeVisible();
  await editor.shot('late-discard');
  await editor.press('has changed since you looked', 'Show Output');
  await expect(page.locator('.part.panel')).toContainText('forgepilot');
  expect(project.read('math.js')).toContain('n / 2');
  expect(['refused.md', 'allowed.md'].map((file) => fs.existsSync(project.path(file)))).toEqual([false, true]);

  await quickFix(2, 'Dismiss');
  await editor.command('View: Focus Problems');
  await expect(problems).toContainText('No problems');
});

test('a review becomes problems with quick fixes, and a conflict writes nothing', async ({ defer, page }) => {
  const patch = '@@ -2 +2 @@\n-exports.half = (n) => n / 4;\n+exports.half = (n) => n / 2;\n';
  const finding = {
    severity: 'high',
    category: 'correctness',
    path: 'math.js',
    line: 2,
    message: 'This quarters.',
    patch,
  };
  const reviews = (...findings: object[]) => calls('submit_review', { summary: 'Look at half.', findings });
  const workbench = await createWorkbench(defer, {
    files: calculator,
    script: {
      reviewer: [reviews(finding), reviews({ severity: 'medium', path: 'math.js', line: 1, message: 'Says nothing.' })],
      planner: [plans(['math.js'])],
      coder: [edits('math.js', 'n / 2', 'n >> 1'), says('Done.')],
    },
  });
  const { project, model } = workbench;
  const settings = {
    'workbench.colorTheme': 'Dark Modern',
    'forgepilot.offline': true,
    'forgepilot.path': 'bin/forgepilot',
  };
  project.write('.vscode/settings.json', '{ "forgepilot.offline": false, "forgepilot.reviewOnSave": true }');
  project.commit();
  const editor = await openEditor(defer, page, workbench, settings);
  await trustWorkspace(page);

  await editor.open('package.json');
  await editor.command('ForgePilot: Review Uncommitted Changes');
  await editor.press('must be an absolute path', 'Open Settings');
  await expect(page.locator('.settings-editor')).toContainText('A workspace cannot set it.');
  await page.getByRole('textbox', { name: 'forgepilot.path', exact: true }).fill(cliPath);
  await expect(page.locator('.settings-editor .setting-item-contents.is-configured')).toBeVisible();
  await editor.shot('1-settings');
  await editor.command('View: Close All Editors');
  await editor.command('ForgePilot: Review Uncommitted Changes');
  await expect(editor.toast('nothing to review')).toBeVisible();

  project.write('math.js', calculator['math.js'].replace('/ 3', '/ 4'));
  await editor.command('ForgePilot: Review Uncommitted Changes');
  const problems = page.locator('.markers-panel');
  await expect(problems).toContainText('This quarters.');
  await editor.open('math.js');
  await page.keyboard.press('Enter');
  await expect(problems).toContainText('Ln 3');
  await page.keyboard.press('ArrowDown');
  // The editor drops a request for quick fixes when any diagnostic arrives meanwhile.
  await expect(async () => {
    await page.keyboard.press('Control+.');
    await expect(page.locator('.action-widget').first()).toContainText('Apply the suggested fix', { timeout: 5000 });
  }).toPass({ timeout: 60_000 });
  await editor.shot('2-quick-fix');
  await page.keyboard.press('Enter');
  await editor.shows('n / 2');
  await expect(problems).not.toContainText('This quarters.');
  expect(model.requests).toHaveLength(1);

  await page.keyboard.press('Control+s');
  await expect(problems).toContainText('Says nothing.');
  expect(project.read('math.js')).toBe(`\n${calculator['math.js'].replace('/ 3', '/ 2')}`);
  await editor.command('ForgePilot: Clear Findings');
  await expect(problems).not.toContainText('Says nothing.');

  await workbench.json(['run', 'Shift instead']);
  await editor.command('ForgePilot: Continue a Task');
  await editor.row('Shift instead').click();
  await editor.shows('They have no network.');
  await editor.shot('3-plan');
  await editor.press('Approve the plan', 'Approve');
  await editor.shows('n >> 1');
  await editor.shot('4-one-file');
  await editor.press('to your files?', 'Details');
  await editor.shows('npm');
  project.write('math.js', calculator['math.js'].replace('/ 3', '/ 5'));
  await editor.press('to your files?', 'Apply');
  await expect(editor.toast('Nothing was written.')).toContainText('Redo It on My Files');
  await editor.shot('5-conflict');
  expect(project.read('math.js')).toContain('n / 5');

  await editor.command('Notifications: Clear All Notifications');
  await editor.command("ForgePilot: Open a Task's Diff");
  await editor.row('Shift instead').click();
  await editor.press('to your files?', 'Discard');
  await page.getByRole('dialog').getByRole('button', { name: 'Discard', exact: true }).click();
  await expect(editor.toast('Rolled back')).toBeVisible();

  await editor.open('math.test.js');
  await editor.command('ForgePilot: Review This File');
  await expect(editor.toast('Findings: 0.')).toBeVisible();
  expect(model.transcript('reviewer')).toContain("test('halves'");
});

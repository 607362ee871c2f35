import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

const finding = { severity: 'low', path: 'greet.js', line: 1, message: 'An empty name is greeted too.' };

test('a task goes from opening a project to rollback', async ({ openWindow }) => {
  const app = await openWindow({
    trust: null,
    script: {
      planner: [
        calls('read_file', { path: 'greet.js' }),
        calls('ask_user', {
          questions: [{ text: 'Which word?', kind: 'single', options: ['Hi', 'Hello'] }, { text: 'Anything else?' }],
        }),
        plans(['greet.js', 'check.js']),
        plans(['greet.js']),
      ],
      coder: [
        edits('greet.js', 'Goodbye', 'Hi'),
        calls('run_command', { program: 'node', args: ['-p', 'process.version'] }),
        says('It says **Hi** now.'),
        edits('greet.js', 'Hi', 'Hello'),
        says('It says Hello now.'),
      ],
      reviewer: [calls('submit_review', { summary: 'It does what was asked.', findings: [finding] })],
    },
  });
  const { page, button, card, change, dialog, project, model } = app;

  await test.step('trust is asked, and read-only is the default', async () => {
    await app.openFolder();
    await expect(dialog).toContainText(project.root);
    await expect(dialog).toContainText('JavaScript');
    await expect(dialog).toContainText('npm test');
    await expect(dialog.getByRole('radio', { name: 'Read-only' })).toBeChecked();
    await button('Keep read-only').click();
  });

  await test.step('an editing task asks for more trust, and its draft survives', async () => {
    await page.getByLabel('What should be done?').fill('Greet politely');
    await button('Start task').click();
    await button('Cancel').click();
    await page.reload();
    await expect(page.getByLabel('What should be done?')).toHaveValue('Greet politely');
    await button('Start task').click();
    await dialog.getByRole('radio', { name: 'Edit and run commands' }).check();
    await button('Allow edits and commands').click();
  });

  await test.step('questions', async () => {
    await card('Questions').getByRole('radio', { name: 'Hello' }).check();
    await expect(button('Send answers')).toBeDisabled();
    await card('Questions').getByRole('textbox', { name: 'Anything else?' }).fill('Keep it short');
    await button('Send answers').click();
    await app.reaches('Plan ready');
    expect(model.transcript('planner')).toContain('Keep it short');
  });

  await test.step('a rejected plan, then an approved one', async () => {
    await expect(card('Plan').getByRole('region', { name: 'What approval allows' })).toContainText('check.js');
    await button('Reject…').click();
    await page.getByLabel('What should be different?').fill('Leave the test alone');
    await button('Reject and ask for a new plan').click();
    await expect(card('Plan')).toContainText('Rejected');
    await card('Plan, version 2').getByRole('button', { name: 'Approve plan' }).click();
    expect(model.transcript('planner')).toContain('Leave the test alone');
  });

  await test.step('a command outside the plan asks first', async () => {
    await expect(card('Approval request')).toContainText('node -p process.version');
    await expect(card('Approval request')).toContainText('The approved plan does not name this command');
    await button('Allow once').click();
  });

  await test.step('a failed check is repaired', async () => {
    await app.reaches('Change ready');
    await expect(app.conversation).toContainText('Repair 1 of 3');
    await card('Checks')
      .first()
      .getByRole('button', { name: /npm test Failed/ })
      .click();
    await expect(card('Checks').first()).toContainText('AssertionError');
    await expect(card('Checks').last()).toContainText('Passed');
  });

  await test.step('the diff, the review, the output and the events', async () => {
    await change.getByRole('tab', { name: 'Review' }).click();
    await change.getByRole('button', { name: 'greet.js:1' }).click();
    const diff = change.getByRole('region', { name: 'Diff of greet.js' });
    await expect(diff).toContainText(/Hello,/);
    await button('Side-by-side diff').click();
    await expect(diff.locator('.original')).toContainText(/Goodbye,/);
    await page.getByRole('tab', { name: 'Output' }).click();
    await page.getByRole('list', { name: 'Commands' }).getByRole('button', { name: 'node -p process.version' }).click();
    await expect(page.getByRole('log', { name: 'Output of node -p process.version' })).toContainText(/v\d+\.\d+/);
    await page.getByRole('tab', { name: 'Timeline' }).click();
    await expect(page.getByRole('list', { name: 'Timeline' })).toContainText('Change offered');
    await page.keyboard.press('ControlOrMeta+J');
  });

  await test.step('sizes survive a reload', async () => {
    const before = (await change.boundingBox())!.width;
    await page.getByRole('separator').nth(1).press('ArrowLeft');
    await expect.poll(async () => (await change.boundingBox())!.width).toBeGreaterThan(before);
    const resized = await change.boundingBox();
    await page.reload();
    await expect.poll(() => change.boundingBox()).toEqual(resized);
  });

  await test.step('a conflict shows its paths and writes nothing', async () => {
    project.write('greet.js', "exports.greet = () => 'Mine';\n");
    await button('Apply to my files').click();
    await dialog.getByRole('button', { name: 'Close' }).click();
    await expect(
      change.getByRole('alert').filter({ hasText: /1 file conflicts with your edits\s*greet\.js/ }),
    ).toBeVisible();
    expect(project.read('greet.js')).toContain('Mine');
    project.write('greet.js', greeter['greet.js']);
  });

  await test.step('apply and rollback', async () => {
    await button('Apply to my files').click();
    await app.reaches('Completed');
    expect(project.read('greet.js')).toContain('Hello, ');
    await button('Roll back').click();
    await dialog.getByRole('button', { name: 'Roll back' }).click();
    await app.reaches('Rolled back');
    await expect(change.getByRole('list', { name: 'Files' })).toContainText('Rolled back');
    expect(project.read('greet.js')).toBe(greeter['greet.js']);
  });
});

test('a change that was not checked says so before it is applied, and can be discarded', async ({ openWindow }) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const app = await openWindow({ trust: 'write', script });
  await app.startTask('Greet politely', { approvePlan: true });
  await app.button('Apply to my files').click();
  await expect(app.dialog).toContainText('Checks not run');
  await app.button('Go back').click();

  await app.page.getByRole('link', { name: 'Home' }).click();
  await app.page.getByRole('list', { name: 'Waiting for you' }).getByRole('link').click();
  await app.button('Discard task').click();
  await app.dialog.getByRole('button', { name: 'Discard task' }).click();
  await expect(app.conversation).toContainText('Discarded');
  expect(app.project.read('greet.js')).toBe(greeter['greet.js']);
});

test('a review shows uncommitted work with its findings, and nothing to apply', async ({ openWindow }) => {
  const reviewer = [calls('submit_review', { summary: 'One doubt.', findings: [finding] })];
  const app = await openWindow({ trust: 'read-only', script: { reviewer } });
  app.project.write('greet.js', "exports.greet = (name) => 'Howdy, ' + name;\n");
  await app.startTask('Look at my work', { mode: 'Review' });
  await app.reaches('Completed');
  await expect(app.card('Review')).toContainText(finding.message);
  await expect(app.change.getByRole('region', { name: 'Diff of greet.js' })).toContainText(/Howdy,/);
  await expect(app.button('Apply to my files')).toBeHidden();
});

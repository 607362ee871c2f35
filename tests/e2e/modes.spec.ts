import { calls, edits, says } from '../support/model-server';
import { expect, test } from './window';

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const step = (title: string, file: string) => ({ title, kind: 'edit', expectedFiles: [file], expectedCommands: [] });

test('a task from its inputs to its report, a cited answer, and the review of a commit', async ({ openWindow }) => {
  const questions = [
    { text: 'Which file?', kind: 'file' },
    { text: 'Callers may break. Go on?', kind: 'confirm' },
  ];
  const patch = "-exports.greet = (name) => 'Goodbye, ' + name;\n+exports.greet = (name) => 'Hello, ' + name;";
  const finding = {
    severity: 'high',
    category: 'correctness',
    path: 'greet.js',
    line: 1,
    message: 'It is rude.',
    patch,
  };
  const app = await openWindow({
    script: {
      planner: [
        calls('ask_user', { questions }),
        calls('submit_plan', { goal: 'Greet', steps: [step('Say hello', 'greet.js'), step('Add a note', 'NOTES.md')] }),
      ],
      coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')],
      reviewer: [
        calls('submit_review', { summary: 'Sound.', findings: [], criteria: [{ number: 1, met: 'yes' }] }),
        calls('submit_review', { summary: 'One fault.', findings: [finding] }),
      ],
      analyst: [says('In `greet.js:7`.'), says('In `greet.js:1`.')],
    },
  });
  const { page, button, card, conversation } = app;
  const goal = page.getByLabel('What should be done?');
  await app.openFolder();
  await expect(goal).toBeVisible();
  const formAddress = page.url();

  await test.step('inputs', async () => {
    await goal.fill('Be polite');
    const picker = page.locator('input[type=file]');
    await picker.setInputFiles({ name: '.env', mimeType: 'text/plain', buffer: Buffer.from('A=1') });
    await expect(page.getByRole('alert')).toContainText('may hold secrets');
    await picker.setInputFiles({ name: 'run.log', mimeType: 'text/plain', buffer: Buffer.from('It was rude') });
    const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
    await expect(attached).toHaveCount(1);
    await goal.evaluate((element, content) => {
      const clipboardData = new DataTransfer();
      const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
      clipboardData.items.add(new File([bytes], 'shot.png', { type: 'image/png' }));
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, png);
    await expect(attached).toHaveCount(2);
    await button('Title, issue and acceptance criteria').click();
    await page.getByLabel('Title', { exact: true }).fill('Manners');
    await page.getByLabel('Acceptance criteria', { exact: true }).fill('- [ ] It says Hello');
    await page.getByLabel('Approve the plan in advance').check();
    await button('Start task').click();
    await conversation.getByRole('button', { name: /shot\.png/ }).click();
    await expect(conversation.getByRole('img', { name: 'shot.png' })).toHaveAttribute(
      'src',
      `data:image/png;base64,${png}`,
    );
  });

  await test.step('questions', async () => {
    const file = card('Questions').getByRole('combobox', { name: 'Which file?' });
    await file.fill('missing.js');
    await expect(button('Send answers')).toBeDisabled();
    await card('Questions').getByRole('radio', { name: 'Yes, I accept it' }).check();
    await button('Send answers').click();
    await expect(card('Questions')).toContainText("not among the task's files");
    await file.fill('greet.js');
    await button('Send answers').click();
  });

  await test.step('steps, criteria and the report', async () => {
    await expect(card('Review')).toContainText(/met\s*It says Hello/);
    await expect(card('Plan').getByRole('listitem')).toHaveText([/Say hello\s*done/, /Add a note\s*skipped/]);
    await expect(conversation.getByText('The change is ready')).toBeVisible();
    await page.getByRole('tab', { name: 'Report' }).click();
    await expect(page.getByRole('heading', { name: 'What remains' })).toBeAttached();
    await expect(page.getByText('Apply or discard the change')).toBeAttached();
    await button('Copy').click();
    await expect(button('Copied')).toBeVisible();
    const composer = page.getByRole('textbox', { name: 'Message' });
    await composer.press('ControlOrMeta+v');
    await expect(composer).toHaveValue(/^# Manners\n[^]*2\. Add a note: skipped/);
    await page.getByRole('tab', { name: 'Timeline' }).click();
  });

  await test.step('the review of a commit', async () => {
    await page.goto(formAddress);
    await app.choose('Mode', 'Review');
    await app.choose('Diff', 'Commits');
    await page.getByLabel('Commit or range').fill('HEAD');
    await button('Start task').click();
    await card('Review').getByRole('button', { name: 'Suggested patch' }).click();
    const { bytes } = await app.download(() => button('Save').click());
    expect(bytes.toString()).toContain(`@@ -1,1 +1,1 @@\n${patch}`);
  });

  await test.step('citations', async () => {
    await page.goto(formAddress);
    await goal.fill('Where is the greeting?');
    await app.choose('Mode', 'Ask');
    await button('Start task').click();
    await expect(conversation).toContainText(/the file has no such line[^]*Citations verified: 1 of 1/);
    await button('greet.js:1').click();
    await expect(page.getByRole('main')).toContainText('Goodbye');
    await expect(page).toHaveURL(/code/);
  });
});

import { edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

const planner = [plans(['greet.js'])];
const fix = edits('greet.js', 'Goodbye', 'Hello');

test('working in place is warned of, rolled back, and that is undone', async ({ openWindow }) => {
  const app = await openWindow({ script: { planner, coder: [fix] } });
  const { page, button, dialog, project } = app;
  const setting = page.getByRole('checkbox', { name: 'Work in place' });
  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await setting.click();
  await expect(dialog).toContainText('before you have reviewed them');
  await button('Work in place').click();
  await expect(setting).toBeChecked();

  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByLabel('What should be done?').fill('Greet politely');
  await button('Start task').click();
  await expect(app.card('Plan')).toContainText('Edits reach your own files');
  await button('Approve plan').click();
  await app.reaches('Change ready');
  await expect(button('Keep the change')).toBeVisible();
  expect(project.read('greet.js')).toContain('Hello');

  await button('Roll back').click();
  await expect(dialog.getByRole('region', { name: 'Diff of greet.js' })).toContainText('Goodbye');
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await app.reaches('Rolled back');
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
  await button('Undo rollback').click();
  await app.reaches('Completed');
  expect(project.read('greet.js')).toContain('Hello');
});

test('a message to an applied task goes on in a new one, which is rolled back by itself', async ({ openWindow }) => {
  const more = edits('greet.js', 'exports.greet', '/** Polite. */\nexports.greet');
  const app = await openWindow({ script: { planner, coder: [fix, says('Fixed.'), more] } });
  const { page, button, dialog, conversation, project } = app;
  await app.startTask('Greet politely', { approvePlan: true });
  await button('Apply to my files').click();
  await app.reaches('Completed');
  const first = project.read('greet.js');

  await page.getByRole('textbox', { name: 'Message' }).fill('Say so in a comment');
  await page.keyboard.press('Enter');
  await expect(conversation).toContainText('Goes on from an applied task');
  await button('Apply to my files').click();
  await app.reaches('Completed');
  expect(project.read('greet.js')).toContain('Polite.');
  await button('Roll back').click();
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await app.reaches('Rolled back');
  expect(project.read('greet.js')).toBe(first);
  await conversation.getByRole('link', { name: 'Open it' }).click();
  await app.reaches('Completed');
});

import fs from 'node:fs';
import { edits, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, onDesktop, serve, test } from './window';

const files = { ...greeter, 'notes.md': 'It says goodbye.\n' };
const planner = [plans(['greet.js', 'notes.md'])];
const fix = edits('greet.js', 'Goodbye', 'Hello');
const note = edits('notes.md', 'goodbye', 'hello');
const mine = "exports.greet = (name) => 'Goodbye, ' + name.trim();\n";

test('a conflict is resolved by hand, then rolled back, and that is undone', async ({ openWindow }) => {
  const app = await openWindow({ files, script: { planner, coder: [fix, note] } });
  const { page, button, dialog, project } = app;
  const result = dialog.getByRole('region', { name: 'Result' });
  const versions = dialog.getByRole('region', { name: 'Versions' });
  const apply = dialog.getByRole('button', { name: 'Apply to my files' });
  const resolved = "/** Both. */ exports.greet = (name) => 'Hello, ' + name.trim();\n";
  await app.startTask('Greet politely', { approvePlan: true });
  await app.reaches('Change ready');
  project.write('greet.js', mine.replace('\n', '\r\n'));
  fs.rmSync(project.path('notes.md'));
  project.write('notes.md/today.md', 'A folder now.\n');

  await test.step('the three versions', async () => {
    await button('Apply to my files').click();
    await expect(versions).toContainText('trim');
    await versions.getByRole('tab', { name: "Task's version" }).click();
    await expect(versions).toContainText('Hello');
    await versions.getByRole('tab', { name: 'Before both' }).click();
    await expect(versions).toContainText(/Goodbye,\s'\s\+\sname;/);
    await expect(result).toContainText('Conflict markers remain');
    await expect(apply).toBeDisabled();
  });

  await test.step('a file that cannot be compared is left out, and markers are asked about', async () => {
    await result.locator('.view-lines').click();
    await page.keyboard.type('draft');
    await dialog.getByRole('button', { name: /notes\.md/ }).click();
    await button('Leave this file out').click();
    await apply.click();
    await button('Go back').click();
  });

  await test.step('typed text survives closing and reloading', async () => {
    await dialog.getByRole('button', { name: /greet\.js/ }).click();
    await result.locator('.view-lines').click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type(resolved);
    await expect(result).not.toContainText('Conflict markers remain');
    await page.keyboard.press('Escape');
    await button('Resolve…').click();
    await expect(result).toContainText(/Hello,\s'\s\+\sname\.trim/);
    await page.reload();
    await button('Apply to my files').click();
    await expect(result).toContainText(/Hello,\s'\s\+\sname\.trim/);
  });

  await test.step('a later save is shown, and not overwritten unasked', async () => {
    project.write('greet.js', mine.replace('trim', 'trimEnd').replace('\n', '\r\n'));
    await apply.click();
    await expect(dialog.getByRole('alert')).toContainText('This file has changed again');
    await expect(versions).toContainText('trimEnd');
    await expect(result).not.toContainText('trimEnd');
    await expect(apply).toBeDisabled();
    expect(project.read('greet.js')).toContain('trimEnd');
    await button('Merge afresh').click();
    await expect(result).toContainText('trimEnd');
    await result.locator('.view-lines').click();
    await page.keyboard.press('ControlOrMeta+z');
    project.write('greet.js', `${project.read('greet.js')}\r\n`);
    await apply.click();
    await button('Use my text').click();
    await apply.click();
    await app.reaches('Completed');
    expect(project.read('greet.js')).toBe(resolved.replace('\n', '\r\n'));
    expect(project.read('notes.md/today.md')).toBe('A folder now.\n');
  });

  await test.step('the preview of a rollback shows what prevents it, or its diff', async () => {
    const applied = project.read('greet.js');
    project.write('greet.js', applied.replace('Hello', 'Howdy'));
    await button('Roll back').click();
    await expect(dialog.getByRole('alert').getByRole('listitem')).toHaveText(['greet.js']);
    await expect(dialog.getByRole('button', { name: 'Roll back' })).toBeDisabled();
    project.write('greet.js', applied);
    await button('Look again').click();
    await expect(dialog.getByRole('region', { name: 'Diff of greet.js' })).toContainText('trimEnd');
    expect(project.read('greet.js')).toBe(applied);
    await dialog.getByRole('button', { name: 'Roll back' }).click();
    await app.reaches('Rolled back');
    expect(project.read('greet.js')).toContain('trimEnd');
    await button('Undo rollback').click();
    await app.reaches('Completed');
    expect(project.read('greet.js')).toBe(applied);
  });
});

test('a rewind sets later turns aside and is undone; a part is checked again and applied', async ({ openWindow }) => {
  const app = await openWindow({ files, script: { planner, coder: [fix, says('Fixed.'), note, says('Noted.')] } });
  const { page, button, dialog, conversation, change, project } = app;
  const setAside = conversation.locator('[data-set-aside]');
  const row = (path: string) =>
    change.getByRole('list', { name: 'Files' }).getByRole('listitem').filter({ hasText: path });
  await app.startTask('Greet politely', { approvePlan: true });
  await app.reaches('Change ready');
  await page.getByRole('textbox', { name: 'Message' }).fill('The notes too');
  await page.keyboard.press('Enter');
  await expect(button('Rewind here')).toHaveCount(2);

  await test.step('rewind and undo', async () => {
    await button('Rewind here').first().click();
    await expect(dialog).toContainText('Fixed.');
    await button('Rewind').click();
    await expect(setAside).toContainText(['Set aside', 'The notes too', 'Noted.']);
    await expect(setAside.filter({ hasText: 'Fixed.' })).toHaveCount(0);
    await expect(row('notes.md')).toBeHidden();
    await button('Undo').click();
    await dialog.getByRole('button', { name: 'Undo' }).click();
    await expect(setAside).toHaveText([/Rewound to checkpoint 1/]);
    await expect(row('notes.md')).toBeVisible();
  });

  await test.step('a restored file is undone the same way', async () => {
    await row('notes.md').click();
    await button('Restore this file…').click();
    await button('Restore file').click();
    await expect(row('notes.md')).toBeHidden();
    await conversation.locator('[data-kind=restored]').getByRole('button', { name: 'Undo' }).click();
    await dialog.getByRole('button', { name: 'Undo' }).click();
    await expect(conversation).toContainText('The restore was undone');
  });

  await test.step('a choice makes the checks stale, until they run again', async () => {
    const choose = async (path: string, verb: string) => {
      await row(path).click();
      await button(verb).click();
    };
    await choose('notes.md', 'Reject file');
    await expect(change).toContainText('They did not run on just this part');
    await choose('greet.js', 'Reject file');
    await expect(change).toContainText('there is nothing to apply');
    await expect(change.getByRole('button', { name: /^Apply/ })).toHaveCount(0);
    await choose('greet.js', 'Accept file');
    await button('Run checks').click();
    await expect(change).toContainText('All checks passed');
    await expect(conversation).toContainText('Checking the accepted part');
    await button('Apply accepted part').click();
    await app.reaches('Completed');
    expect([project.read('greet.js'), project.read('notes.md')]).toEqual([
      expect.stringContaining('Hello'),
      files['notes.md'],
    ]);
  });
});

test('a task starts from the last commit, and the model redoes what then conflicts', async ({ openWindow }) => {
  const app = await openWindow({ script: { planner: [plans(['greet.js'])], coder: [fix, says('Fixed.'), fix] } });
  const { button, conversation, project } = app;
  project.write('greet.js', mine);
  await app.startTask('Greet politely');
  await expect(app.card('Plan').getByRole('radio', { name: 'Include my changes' })).toBeChecked();
  await app.card('Plan').getByRole('radio', { name: 'Start from the last commit' }).check();
  await button('Approve plan').click();
  await app.reaches('Change ready');
  await button('Apply to my files').click();
  await button('Have the model redo it').click();
  await expect(conversation.locator('[data-kind=updated]')).toContainText(/with 1 conflict.*Undo/);
  await button('Apply to my files').click();
  await app.reaches('Completed');
  expect(project.read('greet.js')).toBe(mine.replace('Goodbye', 'Hello'));
});

test('a task whose broker was killed offers every way on', async ({ openWindow, defer, faults }) => {
  test.skip(onDesktop, 'The desktop app is its own broker.');
  const stalled = stall();
  const app = await openWindow({ script: { planner: [plans(['greet.js'])], coder: [fix, stalled.step] } });
  const { page, button, change } = app;
  await app.startTask('Greet politely', { approvePlan: true });
  await stalled.reached;
  process.kill((await app.json(['status'])).broker.pid, 'SIGKILL');
  await expect(page.getByRole('alert').filter({ hasText: 'Connection lost' })).toBeVisible();
  await page.goto((await serve(defer, app)).url);
  // Chromium logs each refused connection to the broker that was killed.
  faults.splice(0, faults.length, ...faults.filter((fault) => !/^(WebSocket conn|Failed to load res)/.test(fault)));

  await page.getByRole('list', { name: 'Waiting for you' }).getByRole('link').click();
  const offers = app.card('This task was interrupted').getByRole('button');
  await expect(offers).toHaveText(['Resume', 'Look at the change', 'Apply what is there', 'Discard']);
  await change.getByRole('tab', { name: 'Checks' }).click();
  await button('Look at the change').click();
  await expect(change.getByRole('region', { name: 'Diff of greet.js' })).toContainText('Hello');
  await button('Discard').click();
  await button('Go back').click();
  await button('Apply what is there').click();
  await button('Apply anyway').click();
  await app.reaches('Completed');
  expect(app.project.read('greet.js')).toContain('Hello');
});

import type { Page } from '@playwright/test';
import { edits, plans, says } from '../support/model-server';
import { expect, test } from './window';

const notes = (replaced: Record<number, string> = {}) =>
  Array.from({ length: 40 }, (_, line) => `${replaced[line] ?? `line ${line};`}\n`).join('');

/** One ready task for each entry of `work`, which replaces that line of the notes with that text. */
function scriptFor(work: [line: number, text: string][]) {
  const coder = work.flatMap(([line, text]) => [edits('notes.txt', `line ${line};`, text), says('Done.')]);
  return { planner: work.map(() => plans(['notes.txt'])), coder };
}

function landingControls(page: Page) {
  const main = page.getByRole('main');
  return {
    main,
    box: (name: string) => main.getByRole('checkbox', { name }),
    card: (name: string) => main.getByRole('region', { name }),
    reaches: (status: string) => expect(page.getByRole('status', { name: 'Landing status' })).toHaveText(status),
  };
}

test('a conflict and a failed check write nothing, and tasks that fit land together', async ({ openWindow }) => {
  test.slow();
  const check = "if (/ALPHA[^]*CLASH/.test(require('fs').readFileSync('notes.txt'))) throw 'Alpha forbids a clash.';";
  const script = scriptFor([
    [3, 'ALPHA'],
    [3, 'RIVAL'],
    [20, 'CLASH'],
    [30, 'OMEGA'],
  ]);
  const app = await openWindow({ script, files: { 'notes.txt': notes(), 'check.js': check } });
  const { page, button, project } = app;
  const { main, box, card, reaches } = landingControls(page);

  await app.openFolder();
  await button('Land together').click();
  await expect(main.getByText('No task is ready')).toBeVisible();
  for (const goal of ['Add alpha', 'Add a rival', 'Add a clash', 'Add omega'])
    await app.json(['run', goal, '--approve-plan', '--check', 'node check.js']);
  await box('Add alpha').check();
  await expect(button('Start trial')).toBeDisabled();
  await box('Choose all').check();
  await expect(main.getByText('4 tasks, 1 check to run')).toBeVisible();
  await button('Start trial').click();

  await reaches('Failed');
  await expect(card('Conflicts')).toContainText(/notes.txt\s*“Add a rival” conflicts with “Add alpha”/);
  await button('Choose other tasks').click();
  await expect(box('Add a rival')).not.toBeChecked();
  await box('Apply them if every check passes').check();
  await button('Check and apply').click();

  await reaches('Failed');
  await expect(card('Checks on the combination').getByRole('log')).toContainText('Alpha forbids a clash.');
  expect(project.git('status', '--porcelain')).toBe('');
  await button('Choose other tasks').click();
  await box('Add a clash').uncheck();
  await button('Start trial').click();

  await reaches('Ready to apply');
  expect(project.git('status', '--porcelain')).toBe('');
  project.write('notes.txt', notes({ 30: 'MINE' }));
  await button('Apply the 2 tasks').click();
  await expect(card('Conflicts')).toContainText('“Add omega” conflicts with your own changes');
  expect(project.read('notes.txt')).toBe(notes({ 30: 'MINE' }));
  project.write('notes.txt', notes({ 12: 'MINE' }));
  await button('Apply the 2 tasks').click();
  await reaches('Applied');
  await expect(main.getByText('Your files changed after the trial began')).toBeVisible();
  await expect(main.getByRole('alert')).toHaveCount(0);
  expect(project.read('notes.txt')).toBe(notes({ 3: 'ALPHA', 12: 'MINE', 30: 'OMEGA' }));

  await main.getByRole('link', { name: 'Add alpha' }).click();
  await expect(app.conversation).toContainText('Applied to 1 file, together with other tasks');
  await button('Roll back').click();
  await app.dialog.getByRole('button', { name: 'Roll back' }).click();
  await app.reaches('Rolled back');
  expect(project.read('notes.txt')).toBe(notes({ 12: 'MINE', 30: 'OMEGA' }));
  await page.getByRole('link', { name: 'Open the landing' }).click();
  await expect(card('Tasks').getByRole('link')).toHaveText([/Add alpha.*Rolled back/, /Add omega.*Completed/]);
});

test('a trial is followed and cancelled, and a changed or in-place task is refused', async ({ openWindow }) => {
  test.slow();
  const script = scriptFor([
    [3, 'ALPHA'],
    [30, 'OMEGA'],
    [15, 'HERE'],
  ]);
  const app = await openWindow({ script, files: { 'notes.txt': notes(), 'check.js': '' } });
  const { page, button, project } = app;
  const { main, box, card, reaches } = landingControls(page);
  await app.json(['run', 'Add alpha', '--approve-plan', '--check', 'node check.js']);
  const omega = await app.json(['run', 'Add omega', '--approve-plan']);
  await app.openFolder();
  await page.getByRole('link', { name: 'Project settings' }).click();
  await box('Work in place').click();
  await app.dialog.getByRole('button', { name: 'Work in place' }).click();
  await expect(box('Work in place')).toBeChecked();
  await app.json(['run', 'Edit here', '--approve-plan']);

  await page.getByRole('link', { name: 'Home' }).click();
  await page.getByRole('link', { name: 'Land the 2 ready tasks of sample app together' }).click();
  await expect(box('It works in place')).toBeDisabled();
  await app.json(['trust', 'write']);
  await button('Start trial').click();
  await expect(main.getByRole('alert').filter({ hasText: 'not trusted to run commands' })).toBeVisible();
  await app.json(['trust', 'commands']);
  project.write('check.js', "console.log('Still going'); setInterval(() => {}, 1000);");
  await button('Start trial').click();

  await reaches('Checking');
  await page.reload();
  await card('Checks on the combination').getByRole('button', { name: 'node check.js' }).click();
  await expect(main.getByRole('log')).toContainText('Still going');
  await button('Cancel trial').click();
  await reaches('Cancelled');
  project.write('check.js', '');
  await button('Run the trial again').click();
  await reaches('Ready to apply');

  await app.json(['cancel', omega.id]);
  await reaches('Out of date');
  await expect(main.getByText('“Add omega” has changed since the trial')).toBeVisible();
  await expect(button('Apply the 2 tasks').or(button('Run the trial again'))).toHaveCount(0);
  expect(project.read('notes.txt')).toBe(notes({ 15: 'HERE' }));
  await main.getByRole('link', { name: 'Recent landings' }).click();
  const landings = main.getByRole('list', { name: 'Recent landings' }).getByRole('link');
  await expect(landings).toHaveText([/Out of date/, /Cancelled/]);

  await page.goto(`${page.url()}/unknown`);
  await expect(main.getByRole('alert').filter({ hasText: 'There is no landing' })).toBeVisible();
});

test('tasks that nothing checks are applied only after a question', async ({ openWindow }) => {
  const script = scriptFor([
    [3, 'ALPHA'],
    [30, 'OMEGA'],
  ]);
  const app = await openWindow({ script, files: { 'notes.txt': notes() }, trust: 'write' });
  const { page, button, project } = app;
  const { box, reaches } = landingControls(page);
  for (const goal of ['Add alpha', 'Add omega']) await app.json(['run', goal, '--approve-plan']);
  await app.openFolder();
  await button('Land together 2 ready').click();
  await box('Apply them if every check passes').check();
  await box('Choose all').check();
  await expect(box('Apply them if every check passes')).toBeDisabled();
  await button('Start trial').click();

  await reaches('Ready to apply');
  await button('Apply the 2 tasks').click();
  await expect(app.dialog).toContainText('nothing has tested them together');
  expect(project.read('notes.txt')).toBe(notes());
  await button('Apply anyway').click();
  await reaches('Applied');
  expect(project.read('notes.txt')).toBe(notes({ 3: 'ALPHA', 30: 'OMEGA' }));
});

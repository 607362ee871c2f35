import { numberedLines } from '../support/exec-task';
import { edits, plans, says } from '../support/model-server';
import { expect, test } from './window';

const files = { 'notes.txt': numberedLines(), 'todo.txt': 'later\n' };
const script = {
  planner: [plans(['*.txt'])],
  coder: [edits('notes.txt', 'line 3;', 'task'), edits('todo.txt', 'later', 'now'), says('Both are reworded.')],
};

type OpenWindow = Parameters<Parameters<typeof test>[2]>[0]['openWindow'];

async function readyChange(openWindow: OpenWindow, options: { git?: boolean } = {}) {
  const app = await openWindow({ files, script, ...options });
  app.project.write('notes.txt', numberedLines({ 20: 'mine' }));
  await app.startTask('reword the notes', { approvePlan: true });
  await app.reaches('Change ready');
  return {
    ...app,
    message: app.dialog.getByLabel('Commit message'),
    async take(way: RegExp) {
      await app.button('Other ways to take the change').click();
      await app.page.getByRole('menuitem', { name: way }).click();
    },
    async rejectTodo() {
      await app.change.getByRole('list', { name: 'Files' }).getByText('todo.txt').click();
      await app.button('Reject file').click();
      await expect(app.button('Apply accepted part')).toBeVisible();
    },
  };
}

test('a change is committed, narrowed, and cherry-picked once nothing is in its way', async ({ openWindow }) => {
  const app = await readyChange(openWindow);
  const { page, button, dialog, change, message, project } = app;

  await test.step('the draft is edited, and the edit survives a reload', async () => {
    await app.take(/^Commit/);
    await expect(message).toHaveValue('Reword the notes\n\nBoth are reworded.');
    await expect(dialog).toContainText('started from uncommitted work');
    await message.fill(' ');
    await expect(button('Commit')).toBeDisabled();
    await message.fill('Tidy the notes');
    await page.reload();
    await app.take(/^Commit/);
    await expect(message).toHaveValue('Tidy the notes');
    await button('Commit').click();
    await expect(change).toContainText('Committed on forgepilot/');
    expect(project.git('status', '-s')).toBe(' M notes.txt\n');
  });

  await test.step('a conflict is told in the dialog, and moves nothing', async () => {
    await app.rejectTodo();
    await expect(change).toContainText('no longer matches');
    project.write('notes.txt', numberedLines({ 3: 'mine' }));
    await app.take(/^Commit/);
    await dialog.getByRole('radio', { name: /Cherry-pick onto main/ }).check();
    await button('Commit and cherry-pick').click();
    await expect(dialog.getByRole('alert')).toContainText('notes.txt');
    expect(project.git('log', '--format=%s')).toBe('Save\n');
  });

  project.write('notes.txt', numberedLines({ 20: 'mine' }));
  await button('Commit and cherry-pick').click();
  await app.reaches('Completed');
  await expect(change).toContainText('Cherry-picked onto main');
  await expect(app.conversation).toContainText('Cherry-picked onto main');
  await expect(app.conversation).not.toContainText('Nothing was staged or committed');
  expect(project.git('show', '--format=%s', '--name-only')).toBe('Tidy the notes\n\nnotes.txt\n');
  expect(project.git('show', 'HEAD:notes.txt')).toBe(numberedLines({ 3: 'task' }));
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task', 20: 'mine' }));
});

test('a branch is kept, once git knows who the user is', async ({ openWindow }) => {
  const app = await readyChange(openWindow);
  const { button, dialog, project } = app;
  project.git('config', '--global', '--unset', 'user.email');
  await app.take(/^Commit/);
  await expect(dialog.getByRole('alert')).toContainText('git config --global user.email');
  project.git('config', 'user.email', 'ada@example.com');
  await button('Try again').click();
  await expect(dialog).toContainText('Tester <ada@example.com>');
  await dialog.getByRole('radio', { name: /Keep the branch/ }).check();
  await button('Commit and finish').click();
  await app.reaches('Completed');
  await expect(app.change).toContainText('Kept the branch forgepilot/');
  expect(project.git('branch', '--format=%(subject)')).toBe('Reword the notes\nSave\n');
  expect(project.read('todo.txt')).toBe('later\n');
});

test('a folder without git cannot commit, and saves the accepted part as a patch', async ({ openWindow }) => {
  const app = await readyChange(openWindow, { git: false });
  const { project } = app;
  await app.take(/^Commit/);
  await expect(app.dialog.getByRole('alert')).toContainText('no git repository');
  await app.button('Go back').click();

  await app.rejectTodo();
  const { name, file } = await app.download(() => app.take(/^Save as a patch/));
  expect(name).toMatch(/^forgepilot-\w{8}\.patch$/);
  project.git('apply', file);
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'task', 20: 'mine' }));
  expect(project.read('todo.txt')).toBe('later\n');
});

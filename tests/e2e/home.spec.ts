import fs from 'node:fs';
import path from 'node:path';
import { edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, onDesktop, test } from './window';

const manifest = { name: 'greeter', main: 'greet.js', dependencies: { express: '5' } };

test('the overview, a notification, the board, home, and creating and removing projects', async ({ openWindow }) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] };
  const files = { ...greeter, 'package.json': JSON.stringify(manifest) };
  const app = await openWindow({ files, script, trust: 'write' });
  const { page, button, dialog, project } = app;
  const main = page.getByRole('main');
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const go = (address: string) => page.evaluate((hash) => void (location.hash = hash), address);

  await test.step('the overview', async () => {
    project.write('notes.txt', 'To do\n');
    await app.openFolder();
    await expect(region('About this project')).toContainText(/main[^]*JavaScript[^]*Express[^]*greet\.js/);
    await expect(region('About this project').getByRole('link')).toHaveAttribute('href', /code\?path=greet\.js/);
    await expect(region('Uncommitted files')).toContainText('notes.txt');
    await expect(region('Recent commits')).toContainText('Save');
    await expect(region('Risks')).toContainText('No lockfile');
    await expectAccessible(page, 'overview');
  });

  await test.step('a task that needs me says so, also through the system while the window is behind', async () => {
    const shown = await page.evaluateHandle(() => {
      const made: { title: string; onclick(): void }[] = [];
      document.hasFocus = () => false;
      class Recorded {
        static permission = 'granted';
        constructor(readonly title: string) {
          made.push(this as never);
        }
        close() {}
      }
      Object.assign(window, { Notification: Recorded });
      return made;
    });
    await go('/tasks');
    await expect(main).toContainText('No tasks yet');
    await app.json(['run', 'Greet politely', '--approve-plan']);
    await expect(region('Notifications')).toContainText(/Greet politely[^]*Change ready/);
    await expect(page).toHaveTitle('(1) ForgePilot');
    await expectAccessible(page, 'board');
    expect(await shown.evaluate((made) => made.map(({ title }) => title))).toEqual(['Greet politely']);
    await shown.evaluate(([first]) => first!.onclick());
    await app.reaches('Change ready');
    await expect(button('Show task')).toHaveCount(0);
  });

  const rows = main.getByRole('list', { name: 'All tasks' }).getByRole('link');
  await test.step('the board searches and filters, and keeps both over a reload', async () => {
    await go('/tasks');
    await expect(rows).toHaveText([/Greet politely.*sample app.*Change ready.*1\/1 Edit.*\d:\d\d.*\+1\s*−1/]);
    await main.getByLabel('Search tasks').fill('GREET.js');
    await expect(page).toHaveURL(/q=GREET/);
    await button('Running 0').click();
    await expect(main).toContainText('No task matches');
    await page.reload();
    await expect(main.getByLabel('Search tasks')).toHaveValue('GREET.js');
    await button('Clear the filters').click();
    await expect(rows).toHaveCount(1);
  });

  await test.step('home', async () => {
    await go('/');
    await expect(main.getByRole('list', { name: 'Waiting for you' })).toContainText('Greet politely');
    await expect(region('Health')).toContainText(/test-model\s*Answered[^]*sample app/);
    await expectAccessible(page, 'home');
    if (!onDesktop) {
      const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
      await dataTransfer.evaluate((transfer) => transfer.items.add(new File([], 'folder')));
      await region('Health').dispatchEvent('dragenter', { dataTransfer });
      await main.getByText('A browser hides where a folder is').dispatchEvent('drop', { dataTransfer });
      await expect(dialog.getByLabel('Folder path')).toBeVisible();
      await page.keyboard.press('Escape');
    }

    await button('New workspace').click();
    await expect(dialog.getByLabel('Name')).toBeFocused();
    await dialog.getByLabel('Name').fill('sample app');
    await dialog.getByLabel('Create it in').fill(project.scratch);
    await button('Create').click();
    await expect(dialog.getByRole('alert')).toContainText('is there already');
    await dialog.getByLabel('Name').fill('fresh');
    await button('Create').click();
    await expect(dialog.getByRole('radio', { name: 'Read-only' })).toBeChecked();
    await button('Cancel').click();
    await expect(region('Recent commits')).toContainText('No commits yet');
    expect(fs.readdirSync(path.join(project.scratch, 'fresh'))).toEqual(['.git']);
  });

  await test.step('a project is removed, comes back with its task, and goes with its data', async () => {
    const listed = main.getByRole('list', { name: 'All projects' }).getByRole('listitem');
    await go('/projects');
    await main.getByLabel('Search projects').fill('SAMPLE');
    await expect(listed).toHaveText([/sample app.*1 waiting/]);
    await button('Remove sample app…').click();
    await button('Remove').click();
    await expect(page).toHaveTitle('ForgePilot');
    await main.getByRole('button', { name: 'Removed, with their data kept' }).click();
    await button('Bring back').click();
    await expect(region('Recent tasks')).toContainText('Greet politely');

    const projectId = /projects\/([\w-]+)/.exec(page.url())![1];
    const draft = { projectId, path: 'notes.txt', hash: '', text: 'Not saved', isSecret: false };
    const stored = { [`code.${projectId}/notes.txt`]: draft, [`task.${projectId}`]: { goal: 'Not sent' } };
    await go('/projects');
    await page.evaluate((drafts) => {
      for (const [name, value] of Object.entries(drafts))
        localStorage.setItem(`forgepilot.v1.draft.${name}`, JSON.stringify(value));
    }, stored);
    await page.reload();
    await main.getByLabel('Search projects').waitFor();
    await button('Remove sample app…').click();
    await dialog.getByRole('radio', { name: 'Delete its data too' }).check();
    await expect(dialog.getByRole('list')).toContainText([/Greet politely[^]*greet\.js/, 'notes.txt']);
    await expect(button('Remove and delete')).toBeDisabled();
    await expectAccessible(page, 'removal');
    await dialog.getByRole('checkbox').check();
    await button('Remove and delete').click();
    await expect(listed).toHaveText([/fresh/]);
    await expect.poll(() => page.evaluate(() => Object.values(localStorage).join())).not.toMatch(/Not s(aved|ent)/);
    expect(project.read('notes.txt')).toBe('To do\n');
  });
});

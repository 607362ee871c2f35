import { calls, edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

const files = { ...greeter, 'old.txt': 'old\n', 'tool.js': "console.log('tool ran');\n" };
const fix = edits('greet.js', 'Goodbye', 'Hello');

test('a plan is edited, narrowed and approved with one high-risk action ticked', async ({ openWindow }) => {
  const steps = [
    { title: 'Fix the greeting', kind: 'edit', expectedFiles: ['greet.js', 'check.js'], expectedCommands: [] },
    { title: 'Write notes', kind: 'edit', expectedFiles: ['notes.md'], expectedCommands: ['node tool.js'] },
    { title: 'Add a library', kind: 'command', expectedFiles: [], expectedCommands: ['npm install left-pad'] },
    { title: 'Clear out', kind: 'edit', expectedFiles: ['old.txt'], expectedCommands: ['sudo make clean'] },
  ];
  const planner = [calls('submit_plan', { goal: 'Greet politely', filesToDelete: ['old.txt'], steps })];
  const app = await openWindow({ files, script: { planner, coder: [fix, calls('delete_file', { path: 'old.txt' })] } });
  const { page, button, card } = app;
  const grant = (name: string) => card(name).getByRole('region', { name: 'What approval allows' });
  const step = (number: number) => page.getByRole('listitem', { name: `Step ${number}` });
  await app.startTask('Greet politely');
  await expect(grant('Plan')).toContainText(/notes\.md.*node tool\.js.*npm test.*Will not runsudo make clean/);
  await expect(grant('Plan').getByRole('checkbox', { checked: false })).toHaveCount(2);

  await button('Edit plan').click();
  await step(2).getByRole('button', { name: 'Delete step' }).click();
  await step(3).getByRole('button', { name: 'Move up' }).click();
  await step(1).getByLabel('Title').fill('Say <b>Hello</b>');
  await page.getByLabel('Files never to edit').fill('../check.js');
  await button('Save as a new version').click();
  await expect(page.getByRole('alert').filter({ hasText: 'is not inside the project' })).toBeVisible();
  await page.getByLabel('Files never to edit').fill('check.js');
  await button('Save as a new version').click();
  await expect(card('Plan, version 2').getByRole('listitem')).toContainText([
    'Say <b>Hello</b>',
    'Clear out',
    'Add a library',
  ]);
  await expect(grant('Plan, version 2')).toContainText('Never editcheck.js');
  await expect(grant('Plan, version 2')).not.toContainText(/notes\.md|tool\.js/);

  await page.getByLabel('Run step 3').uncheck();
  await button('Keep only these 2 steps').click();
  await card('Plan, version 3').getByRole('checkbox', { name: 'Delete old.txt' }).check();
  await button('Approve plan').click();
  await app.reaches('Change ready');
  await expect(app.change).toContainText('old.txt');
  expect(app.model.transcript('coder')).not.toMatch(/notes|left-pad/);

  await card('Plan').getByRole('button', { name: 'Details (4 steps)' }).click();
  await expect(card('Plan')).toContainText(/Replaced.*Write notes/);
  await card('Plan, version 3').getByRole('button', { name: 'Details (2 steps)' }).click();
  await expect(card('Plan, version 3').getByRole('checkbox', { name: 'Delete old.txt' })).toBeChecked();
});

test('the approval centre decides for several tasks, and a saved rule can be removed', async ({ openWindow }) => {
  const tool = calls('run_command', { program: 'node', args: ['tool.js'] });
  const disguised = calls('run_command', { program: 'node', args: ['tool.js', 'a\u202eb'] });
  const question = calls('ask_user', { questions: [{ text: 'Which word?', options: ['Hi', 'Hello'] }] });
  const script = {
    planner: [plans(['greet.js']), question, plans(['greet.js'])],
    coder: [disguised, disguised, tool, tool, fix, says('Done.')],
  };
  const app = await openWindow({ files, script });
  const { page, button } = app;
  const centre = page.getByRole('link', { name: 'Approvals' });
  const [first, second] = [page.getByRole('article', { name: 'First' }), page.getByRole('article', { name: 'Second' })];
  await centre.click();
  await expect(page.getByRole('main')).toContainText('Nothing waits for you');
  await app.json(['run', 'First', '--approve-plan']);
  app.project.write('../other/readme.txt', 'Another project');
  await app.json(['run', 'Second', '--mode', 'plan', '-C', '../other']);
  await expect(centre).toHaveText('Approvals2');

  await expect(first).toContainText("node tool.js 'a\\u202eb'");
  await second.getByRole('radio', { name: 'Hello' }).check();
  await button('Send answers').click();
  await expect(second.getByRole('button', { name: 'Approve plan' })).toBeVisible();
  await first.getByRole('radio', { name: 'For this task' }).check();
  await button('Allow for this task').click();
  await expect(first.getByText('["tool.js"]')).toBeVisible();
  await first.getByRole('radio', { name: 'As a project rule' }).check();
  await expect(first.getByRole('group', { name: 'This is saved' })).toContainText('Run node tool.js');
  await button('Allow and save the rule').click();
  await expect(first).toContainText('Change ready');
  await first.getByRole('button', { name: 'Apply to my files' }).click();
  await expect(centre).toHaveText('Approvals1');
  expect(app.project.read('greet.js')).toContain('Hello');

  await page.getByRole('link', { name: 'sample app' }).click();
  await page.getByRole('link', { name: 'Project settings' }).click();
  const rules = page.getByRole('region', { name: 'Saved rules' });
  await expect(rules.getByRole('listitem')).toContainText(['Run node tool.js']);
  await rules.getByRole('button', { name: 'Remove' }).click();
  await expect(rules).toContainText('No saved rules');
  await page.getByRole('textbox', { name: 'Forbidden paths' }).fill('*.sql');
  await page.keyboard.press('Enter');
  await expect(button('Remove *.sql')).toBeVisible();
  await page.getByRole('radio', { name: 'Full access' }).check();
  await expect(page.getByRole('main')).toContainText('could read and change all your files');
  await button('Use this level').click();
  await expect(page.getByRole('main')).toContainText('Commands will run unconfined');
  expect((await app.json(['access'])).access).toMatchObject({
    sandbox: 'full-access',
    forbiddenPaths: ['*.sql'],
    rules: [],
  });
});

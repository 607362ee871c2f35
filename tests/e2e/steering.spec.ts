import { calls, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

test('pause, resume, a follow-up and cancel', async ({ openWindow }) => {
  const [first, second] = [stall(says('First thoughts')), stall(says('Second thoughts'))];
  const third = stall(says('Third thoughts'));
  const app = await openWindow({ script: { planner: [first.step, second.step, third.step] } });
  const { page, button, conversation } = app;
  await app.startTask('Greet politely');
  await expect(conversation).toContainText('First thoughts');

  await button('Pause').click();
  await app.reaches('Paused');
  await (
    await first.reached
  ).closed;
  await expect(conversation).not.toContainText('First thoughts');
  await button('Resume').click();
  await expect(conversation).toContainText('Second thoughts');

  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill('请用');
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await message.fill('请用中文问候');
  await message.press('Enter');
  await expect(conversation.locator('[data-kind=user]')).toHaveText(['Greet politely', '请用中文问候']);
  await expect(message).toBeEmpty();
  second.release();
  const request = await third.reached;
  expect(app.model.transcript('planner')).toContain('请用中文问候');

  await button('Cancel task').click();
  await app.reaches('Cancelled');
  await request.closed;
  await expect(message).toBeHidden();
  await expect(button('Pause')).toBeHidden();
});

test('a killed worker takes down neither the window nor the task', async ({ openWindow }) => {
  const cut = stall(says('Half a thought'));
  const app = await openWindow({ script: { planner: [cut.step, plans(['greet.js'])] } });
  await app.startTask('Greet politely');
  await expect(app.conversation).toContainText('Half a thought');

  const { workers } = await app.json(['status']);
  process.kill(workers.find(({ kind }: { kind: string }) => kind === 'agent').pid, 'SIGKILL');
  await expect(app.conversation).toContainText('A worker was restarted');
  await expect(app.conversation).not.toContainText('Half a thought');
  await app.reaches('Plan ready');
});

test('a limit says how to go on', async ({ openWindow }) => {
  const app = await openWindow({
    script: { planner: [calls('read_file', { path: 'greet.js' }), plans(['greet.js'])] },
  });
  await app.page.getByRole('link', { name: 'Settings', exact: true }).click();
  await app.page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Agent' }).click();
  await app.page.getByLabel('Rounds of tool calls').fill('1');
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('status').filter({ hasText: 'Saved' })).toBeVisible();

  await app.startTask('Greet politely');
  await expect(app.conversation).toContainText('Paused at the limit of rounds (1)');
  await app.conversation.getByRole('button', { name: 'Resume' }).click();
  await app.reaches('Plan ready');
});

test('the output of a running check is followed live, and only its end is kept', async ({ openWindow }) => {
  const noisy =
    "console.log('FIRST\\n' + 'noise\\n'.repeat(200000) + '\\x1b[32mLAST\\x1b[0m'); setInterval(() => {}, 1000);";
  const app = await openWindow({
    files: { ...greeter, 'check.js': noisy },
    script: { planner: [plans(['greet.js'])] },
  });
  await app.startTask('Greet politely', { approvePlan: true });
  await app.page.getByRole('tab', { name: 'Output' }).click();
  const output = app.page.getByRole('log', { name: 'Output of npm test' });
  await expect(output).toContainText(/noise\sLAST/);
  await expect(output).toContainText('Earlier output is left out');
  await expect(output).not.toContainText('FIRST');
  await expect(app.card('Checks')).toContainText('Running');
  await app.button('Pause').click();
  await expect(app.card('Checks')).toContainText('Stopped');
});

test('a long conversation keeps following its end, and shows its start on request', async ({ openWindow }) => {
  const reads = Array.from({ length: 170 }, (_, index) => ({
    name: 'read_file',
    args: { path: 'greet.js', endLine: index + 1 },
  }));
  const app = await openWindow({ script: { analyst: [{ calls: reads }, says('Read it all.')] } });
  await app.startTask('Read closely', { mode: 'Ask' });
  await expect(app.conversation.getByText('Read it all.')).toBeInViewport({ timeout: 90_000 });
  await expect(app.conversation.getByText('Read closely')).toHaveCount(0);
  await app.conversation.getByRole('button', { name: 'Show earlier' }).click();
  await expect(app.conversation.getByText('Read closely')).toBeVisible();
});

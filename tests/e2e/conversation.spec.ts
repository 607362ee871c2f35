import { calls, edits, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

test('mentions, commands, a queued message and links, from the request to the rollback', async ({ openWindow }) => {
  const reading = stall({
    ...calls('read_file', { path: 'lib/cart.js' }),
    text: 'See `lib/cart.js:2` and [it](greet.js#L1), `文档/说明.md:3`.',
  });
  const app = await openWindow({
    files: { ...greeter, 'lib/cart.js': "// The cart\nfunction totalOf() {\n  return 'body of totalOf';\n}\n" },
    script: {
      planner: [reading.step, plans(['greet.js'])],
      coder: [{ ...edits('greet.js', 'Goodbye', 'Hello'), text: 'Thinking aloud. '.repeat(100) }, says('Done.')],
      summariser: [says('It edited the greeting.')],
    },
  });
  const { page, conversation, card, button } = app;
  const option = (name: string | RegExp) =>
    page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option', { name });
  const [goal, message] = [page.getByLabel('What should be done?'), page.getByRole('textbox', { name: 'Message' })];
  const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  async function send(text: string) {
    await expect(message).toBeEmpty();
    await message.fill(text);
    await message.press('Enter');
  }
  await app.openFolder();

  await test.step('completion', async () => {
    await goal.fill('/compact');
    await goal.press('Enter');
    await expect(page.getByRole('status').filter({ hasText: 'Open a task first' })).toBeVisible();
    await goal.fill('/');
    await expect(option(/^\//)).toHaveCount(10);
    await expectAccessible(page, 'commands');
    await goal.pressSequentially('pl');
    await goal.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await goal.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    await expect(goal).toHaveValue('/pl');
    await goal.press('Enter');
    await expect(goal).toHaveValue('/plan ');
    await goal.pressSequentially('Greet like @cart.j');
    await goal.press('Tab');
    await expect(goal).toHaveValue('/plan Greet like @lib/cart.js ');
    await goal.pressSequentially('@symbol:tota');
    await expect(option(/totalOf/)).toBeVisible();
    await goal.press('Enter');
    await expect(goal).toHaveValue('/plan Greet like @lib/cart.js @symbol:totalOf ');
    await goal.press('Enter');
  });

  await test.step('a message in mid-task', async () => {
    await reading.reached;
    expect(app.model.transcript('planner')).toContain('body of totalOf');
    await message.fill('/usr/bin is in this log');
    await message.evaluate((element) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(['dropped words'], 'run.log'));
      element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    });
    await expect(attached).toHaveCount(1);
    // A read waits for the write before it.
    await page.evaluate(async () => {
      const opening = indexedDB.open('forgepilot.drafts');
      await new Promise((resolve) => (opening.onsuccess = resolve));
      await new Promise(
        (resolve) => (opening.result.transaction('files').objectStore('files').count().onsuccess = resolve),
      );
    });
    await page.reload();
    await expect(attached).toContainText('run.log');
    await message.press('Enter');
    const queued = page.getByText('1 message is queued');
    await expect(queued).toBeVisible();
    await expect(attached).toHaveCount(0);
    await expect(conversation.locator('[data-kind=user]').last()).toContainText('run.log');
    reading.release();
    await app.reaches('Plan ready');
    await expect(queued).toBeHidden();
    expect(app.model.transcript('planner')).toMatch(/dropped words[^]*\/usr\/bin is in this log/);
    await expect(conversation.getByRole('link', { name: 'lib/cart.js:2' })).toHaveAttribute(
      'href',
      /code\?.*path=lib.+cart\.js&line=2$/,
    );
    await expect(conversation.getByRole('link', { name: 'it', exact: true })).toHaveAttribute(
      'href',
      /path=greet\.js&line=1$/,
    );
    await expect(conversation.getByRole('link', { name: '文档/说明.md:3' })).toHaveAttribute('href', /\.md&line=3$/);
    await expect(conversation.getByRole('link', { name: 'Open lib/cart.js' })).toBeAttached();
    await expect(card('Plan').getByRole('link', { name: 'greet.js' }).first()).toBeAttached();
  });

  await test.step('commands in a task', async () => {
    await send('/run');
    await expect(conversation.getByText('The change is ready')).toBeVisible();
    await send('/compact');
    await expect(conversation).toContainText(/summar/i);
    await send('/context');
    await expect(page).toHaveURL(/pane=context$/);
    await expectAccessible(page, 'conversation');
    await send('/test');
    await expect(conversation.getByText('The change is ready')).toHaveCount(2);
    const address = page.url();
    await send('/review');
    await app.reaches('Completed');
    await expect(card('Review')).toBeVisible();
    await page.goto(address);
    await send('/rollback');
    await app.dialog.getByRole('button', { name: 'Discard task' }).click();
    await expect(button('Send')).toBeHidden();
  });
});

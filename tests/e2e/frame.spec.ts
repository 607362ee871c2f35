import { signInUrl } from '@shared/api/web-address';
import { calls, edits } from '../support/model-server';
import { expectAccessible } from './accessibility';
import { expect, onDesktop, test } from './window';

const plan = {
  goal: 'Greet politely',
  steps: [{ title: 'Edit', kind: 'edit', expectedFiles: ['greet.js'], expectedCommands: [] }],
  risks: ['Callers may expect Goodbye'],
};

test('the frame is driven from the keyboard, and comes back as it was left', async ({ openWindow, openTab }) => {
  const app = await openWindow({
    script: { planner: [calls('submit_plan', plan)], coder: [edits('greet.js', 'Goodbye', 'Hello')] },
  });
  const { page, button, dialog } = app;
  const places = page.getByRole('navigation', { name: 'This project' });
  const pane = (name: string) => page.getByRole('complementary', { name });
  async function command(typed: string) {
    await page.keyboard.press('ControlOrMeta+K');
    await dialog.getByRole('combobox').fill(typed);
    await page.keyboard.press('Enter');
  }

  await app.openFolder();
  await expect(page.getByRole('banner')).toContainText(/main.*test-model.*Indexed.*0 running/);
  await page.keyboard.press('Alt+2');
  await expect(page.getByRole('main')).toContainText('A task begins with a plan');
  await page.keyboard.press('ControlOrMeta+Alt+N');
  await expect(page.getByLabel('What should be done?')).toBeFocused();
  await page.keyboard.type('Say hello in greet.js');
  await page.keyboard.press('Enter');
  await expect(button('Approve plan')).toBeVisible();
  await expect(pane('Related files').getByRole('link').first()).toContainText('greet.js');

  await command('risks');
  await expect(pane('Risks')).toContainText('Callers may expect Goodbye');
  await page.keyboard.press('Alt+2');
  await expect(pane('Plan')).toContainText('This plan waits for your decision');
  await command('approve plan');
  await app.reaches('Change ready');
  await expect(button('Apply to my files')).toBeVisible();
  await page.keyboard.press('Alt+3');
  await expect(places.getByRole('link', { name: 'Changes' })).toHaveAttribute('aria-current', 'page');
  await expect(app.change).toContainText('Hello');

  await page.keyboard.press('ControlOrMeta+K');
  await expectAccessible(page, 'the palette over a task');
  await dialog.getByRole('combobox').fill('no such thing');
  await expect(dialog).toContainText('Nothing here has these words');
  await dialog.getByRole('combobox').fill('keyboard shortcuts');
  await page.keyboard.press('Enter');
  const shortcutOf = (title: string) => page.getByRole('button', { name: `Change the shortcut of “${title}”` });
  await shortcutOf('Show the risks').click();
  await page.keyboard.press('ControlOrMeta+B');
  await expect(shortcutOf('Show or hide the sidebar')).toContainText('Add');
  await shortcutOf('Checks').click();
  await page.keyboard.press('ControlOrMeta+Alt+D');
  await button('Close').click();
  await expect(dialog).toHaveCount(0);

  await test.step("a button's key holds in another language", async () => {
    await command('简体中文');
    await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
    await expect(dialog).toHaveCount(0);
    await page.keyboard.press('ControlOrMeta+Alt+D');
    await expect(page.getByRole('tab', { name: /^检查/ })).toHaveAttribute('aria-selected', 'true');
    await page.getByRole('tab', { name: /^文件/ }).click();
    await command('English');
    await expect(page.locator('html')).toHaveAttribute('lang', 'en');
  });

  await test.step('the diff keeps its room above the panel', async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.getByRole('tab', { name: /^Output/ }).click();
    await expect(button('Hide the panel')).toBeVisible();
    await expect.poll(async () => (await page.locator('.file-diff').boundingBox())?.height).toBeGreaterThan(300);
    await expect(button('Apply to my files')).toBeInViewport();
    await button('Hide the panel').click();
  });

  await page.keyboard.press('ControlOrMeta+B');
  await expect(pane('Risks')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+J');
  await expect(page.getByRole('tab', { name: /^Output/ })).toHaveAttribute('aria-selected', 'true');
  await command('theme dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  if (onDesktop) return;

  const { origin } = new URL(page.url());
  const token = await page.evaluate(() => sessionStorage.getItem('forgepilot.v1.token'));
  await page.close();
  const again = await openTab();
  await again.goto(signInUrl(origin, token!));
  await expect(again.getByRole('complementary', { name: 'Risks' })).toContainText('Callers may expect Goodbye');
  await expect(again.getByRole('tab', { name: /^Output/ })).toHaveAttribute('aria-selected', 'true');

  await test.step("two tabs keep each other's draft references", async () => {
    const other = await openTab();
    await other.goto(signInUrl(origin, token!));
    await expect(other.getByRole('complementary', { name: 'Risks' })).toBeVisible();
    const [key, taskId] = ['forgepilot.v1.draft.references', /tasks\/([^?]+)/.exec(other.url())![1]!];
    const elsewhere = [{ kind: 'file', path: 'README.md' }];
    const drafts = JSON.stringify({ [taskId]: [{ kind: 'file', path: 'greet.js' }], elsewhere });
    await other.evaluate(([name, json]) => localStorage.setItem(name, json), [key, drafts] as const);
    await again.getByRole('button', { name: 'Remove greet.js' }).click();
    expect(await again.evaluate((name) => localStorage.getItem(name), key)).toBe(JSON.stringify({ elsewhere }));
    await other.close();
  });

  for (const remembered of ['/tasks/gone', '/of/another/version']) {
    await again.evaluate(
      (address) => localStorage.setItem('forgepilot.v1.address', JSON.stringify(address)),
      remembered,
    );
    await again.goto('about:blank');
    await again.goto(origin);
    await expect(again.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
    await expect(again).toHaveURL(`${origin}/#/`);
    await expect(again.getByRole('alert')).toHaveCount(0);
  }
});

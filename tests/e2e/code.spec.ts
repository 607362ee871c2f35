import fs from 'node:fs';
import type { Page } from '@playwright/test';
import { edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expectAccessible } from './accessibility';
import { expect, test } from './window';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const env = { SSH_CONNECTION: 'test' };

function regions(page: Page) {
  const [tree, editor] = [page.getByRole('tree'), page.getByRole('region', { name: 'Editor', exact: true })];
  return {
    tree,
    editor,
    text: editor.locator('.view-lines'),
    status: page.getByRole('group', { name: 'About this file' }),
    row: (name: string) => tree.getByRole('treeitem', { name }),
    input: (path: string) => editor.getByRole('textbox', { name: `Text of ${path}` }),
    stored: () => page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage })),
  };
}

test('files are browsed, edited and saved, and no draft, outside change or secret is lost', async ({ openWindow }) => {
  const files = {
    'src/cart.ts': '\ufeffexport class Cart {\r\n  total() {\r\n    return 1;\r\n  }\r\n}\r\n',
    'src/use.ts': "import { Cart } from './cart';\nnew Cart();\n",
    'dot.png': Buffer.from(pixel, 'base64'),
    'data.bin': new Uint8Array([0, 65]),
  };
  const { page, project, button, dialog, ...app } = await openWindow({ files, env });
  const { keyboard } = page;
  const { tree, editor, text, status, row, input, stored } = regions(page);
  project.write('.env', 'TOKEN=hunter2\n');
  project.write('big.log', Array.from({ length: 200_000 }, (_, index) => `entry ${index + 1}\n`).join(''));
  await app.openFolder();
  await page.getByRole('link', { name: 'Code', exact: true }).click();

  await row('src').click();
  await expect(row('cart.ts')).toBeVisible();
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await expect(input('src/cart.ts')).toBeFocused();
  await expect(status).toContainText(/UTF-8 BOM.*CRLF/);
  await editor.getByRole('list', { name: 'Outline' }).getByRole('button', { name: 'total' }).click();
  await expect(status).toContainText('Ln 2,');
  await button('Blame').click();
  await expect(editor.getByRole('complementary', { name: 'Blame' })).toContainText('Tester');
  await expectAccessible(page, 'code');
  await button('Blame').click();

  await editor.getByRole('tab', { name: 'cart.ts' }).click();
  await expect(input('src/cart.ts')).toBeFocused();
  await keyboard.press('End');
  await keyboard.insertText(' // mine');
  await expect(row('cart.ts').getByRole('img', { name: 'Unsaved' })).toBeVisible();
  await expect(editor.locator('.gutter-change.modified')).toHaveCount(1);
  await page.reload();
  await expect(text).toContainText('// mine');
  // Another window of this browser edits on, as far as its storage goes.
  await page.evaluate(() => {
    const { localStorage: other } = document.body.appendChild(document.createElement('iframe')).contentWindow!;
    const key = Object.keys(other).find((name) => name.includes('draft.code'))!;
    other.setItem(key, other.getItem(key)!.replace('// mine', '// mine too'));
  });
  await expect(text).toContainText('// mine too');
  project.write('src/cart.ts', files['src/cart.ts'].replace('return 1', 'return 2'));
  await keyboard.press('ControlOrMeta+s');
  await expect(dialog).toContainText('return 2');
  expect(project.read('src/cart.ts')).not.toContain('mine');
  await button('Replace the file with my draft').click();
  await expect(row('cart.ts').getByRole('img', { name: 'Modified' })).toBeVisible();
  await expect(dialog).toBeHidden();
  expect(project.read('src/cart.ts')).toBe(files['src/cart.ts'].replace('total() {', 'total() { // mine too'));
  project.write('src/cart.ts', 'export class Cart {}\n');
  await expect(text).toHaveText('export class Cart {}');

  await input('src/cart.ts').press('ControlOrMeta+g');
  await editor.locator('.quick-input-box input').fill(':1:14');
  await keyboard.press('Enter');
  await expect(input('src/cart.ts')).toBeFocused();
  await expect(status).toContainText('Ln 1, Col 14');
  await keyboard.press('Shift+ArrowRight');
  await keyboard.press('ControlOrMeta+l');
  await expect(status).toContainText('Added cart.ts to your next message.');
  await keyboard.press('Shift+F12');
  await editor.getByRole('button', { name: 'new Cart();' }).click();
  await expect(input('src/use.ts')).toBeFocused();
  await keyboard.press('ControlOrMeta+f');
  await expect(editor.locator('.find-widget .matchesCount')).toContainText('of 3');
  await keyboard.press('Escape');
  await keyboard.press('Alt+PageUp');
  await expect(input('src/cart.ts')).toBeFocused();

  await row('.env').click();
  await expect(text).toHaveText('TOKEN=••••••••');
  await button('Show the text').click();
  await text.getByText('hunter2').click();
  await keyboard.press('End');
  await keyboard.insertText('x');
  await expect(editor.getByText('Edits to a sensitive file are not stored.')).toBeVisible();
  expect(await stored()).not.toContain('hunter2');
  // The draft of a file that is gone is masked too, and stays.
  fs.rmSync(project.path('.env'));
  await expect(editor).toContainText('There is no file');
  await button('Mask again').click();
  await expect(editor).not.toContainText('hunter2');
  await button('Show the text').click();
  await expect(text).toContainText('hunter2x');
  project.write('.env', 'TOKEN=hunter2\n');
  await expect(editor).not.toContainText('There is no file');
  await editor.getByRole('tab', { name: '.env' }).press('Delete');
  await dialog.getByRole('button', { name: 'Save', exact: true }).click();
  // An open dialog hides every role behind it, so the tab would seem closed before the save has ended.
  await expect(dialog).toBeHidden();
  await expect(editor.getByRole('tab', { name: '.env' })).toBeHidden();
  expect(project.read('.env')).toBe('TOKEN=hunter2x\n');

  await row('dot.png').click();
  await expect(editor).toContainText('1 × 1');
  await row('data.bin').click();
  await expect(editor).toContainText('00 41');
  await row('big.log').click();
  await expect(row('big.log').getByRole('img', { name: 'larger than 2 MB' })).toBeVisible();
  await editor.getByRole('group', { name: 'Text of big.log' }).getByText('entry 1', { exact: true }).click();
  await keyboard.press('End');
  await expect(editor.getByText('entry 200000')).toBeVisible();

  await page.getByLabel('Filter the files by name').fill('use');
  await expect(tree.getByRole('treeitem')).toHaveText([/src/, /use\.ts/]);
  await row('use.ts').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Forbid to the agent' }).click();
  await expect(row('use.ts').getByRole('img', { name: 'Forbidden to the agent' })).toBeVisible();
  await tree.press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Reveal in the file manager' }).click();
  await expect(dialog.getByLabel('Path')).toHaveValue(project.path('src/use.ts'));
});

test("an edit in a task's worktree is applied with it, and its secrets are masked in the diff", async ({
  openWindow,
}) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] };
  const app = await openWindow({ files: { ...greeter, '.npmrc': 'token=hunter2\n' }, script, env });
  const { page, project, button, change } = app;
  const { editor, text, row, input } = regions(page);
  await app.json(['run', 'Greet politely', '--approve-plan']);
  await page.getByRole('link', { name: 'Greet politely' }).first().click();
  await change.getByRole('button', { name: 'Open in the editor' }).click();
  await expect(text).toContainText('Hello');
  await expect(editor.locator('.gutter-change.modified')).toHaveCount(1);
  await app.choose('Look in', 'Your files');
  await expect(text).toContainText('Goodbye');
  await page.getByRole('combobox', { name: 'Look in' }).click();
  await page.getByRole('option', { name: 'Greet politely' }).click();
  await expect(text).toContainText('Hello');

  await row('.npmrc').click();
  await button('Show the text').click();
  await text.getByText('hunter2').click();
  await expect(input('.npmrc')).toBeFocused();
  await page.keyboard.press('End');
  await page.keyboard.insertText('3');
  await page.getByRole('link', { name: 'Changes', exact: true }).click();
  await change.getByRole('status').filter({ hasText: 'unsaved edits to 1 file' }).getByRole('link').click();
  await button('Save').click();
  await expect(row('.npmrc').getByRole('img', { name: 'Modified' })).toBeVisible();
  await button('Mask again').click();

  await page.getByRole('link', { name: 'Changes', exact: true }).click();
  await change.getByRole('list', { name: 'Files' }).getByRole('button', { name: '.npmrc' }).click();
  await expect(change).toContainText('This file may hold secrets');
  await expect(change).not.toContainText('hunter2');
  await button('Show the text').click();
  await expect(change).toContainText('hunter23');
  await expectAccessible(page, 'diff');
  await button('Run checks').click();
  await expect(change).toContainText('All checks passed');
  await button('Apply to my files').click();
  await expect(button('Roll back')).toBeVisible();
  expect(project.read('.npmrc')).toBe('token=hunter23\n');
});

import { edits, plans, says } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

const files = {
  ...greeter,
  'src/invoice.ts': 'export class Invoice {\n  total() {} // <img src=x onerror=alert(1)> 发票\n}\n',
  'many.txt': Array.from({ length: 1500 }, (_, index) => `needle ${index + 1}\n`).join(''),
  'logo.png': new Uint8Array([137, 80, 0, 1]),
};

test('text, files and symbols are found by keyboard, and the index page sets what is searched', async ({
  openWindow,
}) => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')] };
  const app = await openWindow({ files, script });
  const { page, button, dialog } = app;
  const { keyboard } = page;
  const field = page.getByLabel('Text to find');
  const matches = page.getByRole('list', { name: 'Matches' });
  const preview = page.getByRole('region', { name: 'Preview' });
  const position = page.getByRole('group', { name: 'About this file' });
  const shownLine = preview.locator('[data-line][aria-current=true]');

  await app.json(['run', 'Greet politely', '--approve-plan']);
  await page.getByRole('link', { name: 'Greet politely' }).first().click();
  await button('Search this task’s files').click();
  await field.fill('hello');
  await expect(matches.getByRole('button')).toHaveText([/check\.js/, /Hello, Ada/, /greet\.js/, /'Hello, '/]);
  await app.choose('Look in', 'Your files');
  await expect(matches.getByRole('button')).toHaveCount(2);

  await field.fill('needle (');
  await field.press('Alt+r');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('unclosed group');
  await field.fill('needle \\d+');
  await expect(shownLine).toHaveText('needle 1');
  await field.press('ArrowDown');
  await expect(shownLine.locator('mark')).toHaveText('needle 2');
  await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(field).toBeFocused();
  await field.press('Enter');
  await expect(preview.getByRole('group', { name: 'many.txt' })).toBeFocused();
  await button('Show lines below').click();
  await expect(preview).toContainText('needle 160');
  await expect(page.getByText('in 1 file so far')).toBeVisible();
  await expect(async () => {
    await matches.evaluate((list) => list.parentElement!.scrollTo(0, list.clientHeight));
    expect(await matches.textContent()).toContain('needle 1500');
  }).toPass();

  await field.fill('onerror');
  await expect(shownLine).toHaveText('total() {} // <img src=x onerror=alert(1)> 发票');
  await expect(preview.getByRole('list', { name: 'Outline' }).getByRole('button')).toHaveText(['Invoice', 'total']);
  await button('Open in the editor').click();
  await expect(position).toContainText(/src\/invoice\.ts.*Ln 2,/);
  await keyboard.press('ControlOrMeta+p');
  await dialog.getByRole('combobox').fill('many:700');
  await keyboard.press('Enter');
  await expect(position).toContainText(/many\.txt.*Ln 700,/);

  await keyboard.press('ControlOrMeta+Shift+f');
  await page.getByRole('tab', { name: 'Relevant files' }).click();
  await page.getByLabel('Describe a change').fill('greet.js says Goodbye');
  await expect(page.getByRole('list', { name: 'Relevant files' }).getByRole('button').first()).toContainText(
    'greet.js',
  );

  await page.getByRole('link', { name: 'Index', exact: true }).click();
  await page.getByRole('button', { name: 'Binary' }).click();
  await expect(page.getByRole('list', { name: 'Binary' })).toContainText('logo.png');
  await button('Rebuild').click();
  await page.getByLabel('Your rules for this project').fill('*.txt\n');
  await button('Save rules').click();
  await expect(page.getByRole('definition').first()).toHaveText('4');
  await expect(page.getByRole('status', { name: 'State of the index' })).toHaveText('Index ready');
  await page.getByLabel('Words', { exact: true }).fill('2.5');
  await button('Save weights').click();
  await expect(button('Save weights')).toBeDisabled();
  expect((await app.json(['index', 'weights'])).weights.words).toBe(2.5);

  await page.getByRole('button', { name: 'Go to symbol' }).click();
  await dialog.getByRole('combobox').fill('Invoice');
  await dialog.getByRole('option', { name: 'src/invoice.ts:1' }).click();
  await expect(position).toContainText(/src\/invoice\.ts.*Ln 1,/);
});

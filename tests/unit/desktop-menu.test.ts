import { expect, test } from 'vitest';
import { menuTemplate } from '../../main/hosts/desktop/menu';
import { wordsFor } from '../../main/hosts/desktop/words';

type Items = ReturnType<typeof menuTemplate>;

const reload = () => {};

function itemsOf(locale: string, isMac: boolean): Items {
  const menus = menuTemplate(wordsFor(locale), { isMac, isPackaged: true, openFolder() {}, reload });
  return menus
    .flatMap((menu) => [menu, ...(menu.submenu as Items)])
    .filter(({ type, role }) => type !== 'separator' && role !== 'appMenu');
}

test.each([true, false])('every item of the menu is in the chosen language (macOS: %s)', (isMac) => {
  for (const { label } of itemsOf('zh-TW', isMac)) expect(label).toMatch(/\p{sc=Han}/u);
  for (const { label } of itemsOf('de', isMac)) expect(label).toMatch(/^[\w &…]+$/);
  const roles = itemsOf('zh-CN', isMac).map(({ role }) => role);
  expect(roles).toEqual(expect.arrayContaining(['copy', 'paste', 'selectAll', 'close', 'quit']));
  expect(roles).not.toContain('reload');
  expect(itemsOf('en', isMac)).toContainEqual({ label: 'Reload', accelerator: 'CmdOrCtrl+R', click: reload });
  expect(roles.includes('hide')).toBe(isMac);
});

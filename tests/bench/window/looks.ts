// What the tours share. SCREENS narrows a tour to the screens whose names match, and LOOKS to such looks as
// "1280-dark-zh-CN".
import path from 'node:path';
import type { Page } from '@playwright/test';
import { expectAccessible } from '../../e2e/accessibility';

const folder = path.resolve(import.meta.dirname, '../../../.runtime/screens');
const sizes = [
  { width: 1280, height: 800 },
  { width: 1920, height: 1080 },
];
export const looks = sizes
  .flatMap((size) =>
    (['light', 'dark'] as const).flatMap((theme) => ['en', 'zh-CN'].map((language) => ({ size, theme, language }))),
  )
  .map((look) => ({ ...look, name: `${look.size.width}-${look.theme}-${look.language}` }))
  .filter(({ name }) => new RegExp(process.env.LOOKS ?? '').test(name));
export type Look = (typeof looks)[number];

export const isWanted = (screen: string) => new RegExp(process.env.SCREENS ?? '').test(screen);
export const goTo = (page: Page, address: string) => page.evaluate((hash) => void (location.hash = hash), address);

/** Saves the screen for a person to look at, and checks it with axe at the smaller size. */
export async function save(page: Page, screen: string, { name, size }: Look) {
  await page.screenshot({ path: path.join(folder, name, `${screen}.png`), animations: 'disabled' });
  if (size === sizes[0]) await expectAccessible(page, `${screen}, ${name}`);
}

/** Changes the look without a reload, which would close the dialog or menu that is open. */
async function wear(page: Page, { size, theme, language }: Omit<Look, 'name'>) {
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: theme, reducedMotion: 'reduce' });
  await page.evaluate((locale) => {
    const { config } = Reflect.get(document.querySelector('#app')!, '__vue_app__');
    document.documentElement.lang = config.globalProperties.$i18n.locale = locale;
  }, language);
}

/** Saves what the page shows in every look, and leaves it in English. */
export async function saveEveryLook(page: Page, screen: string) {
  if (!isWanted(screen)) return;
  // Nothing tells that every region of a page has drawn what it fetched.
  await page.waitForTimeout(600);
  for (const look of looks) {
    await wear(page, look);
    await save(page, screen, look);
  }
  await wear(page, { size: sizes[0]!, theme: 'light', language: 'en' });
}

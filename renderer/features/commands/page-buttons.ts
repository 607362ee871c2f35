import { t } from '../../locales';
import { type Command, commands } from './registry';
import { inPresentLanguage } from './translations';

const PREFIX = '/button/';

/**
 * The present page's buttons as commands, so that every action can be found and given a key. A name that several
 * buttons share, as in the rows of a list, does not say which is meant, and is left out. A button that has a key in
 * `chosen` keeps the id under which it got the key, in whichever language that was.
 */
export function pageButtons(chosen: Record<string, string>): Command[] {
  const byName = new Map<string, HTMLElement | null>(commands.value.map(({ title }) => [title, null]));
  for (const button of document.querySelectorAll<HTMLElement>('main :is(.button, [role=tab]):enabled')) {
    const text = (button.ariaLabel ?? button.innerText).replace(/\s+/g, ' ').trim();
    // A tab's count is no part of its name.
    const name = button.role === 'tab' ? text.replace(/ \d+$/, '') : text;
    if (name && button.checkVisibility()) byName.set(name, byName.has(name) ? null : button);
  }
  const ids = new Map<string, string>();
  for (const [id, keys] of Object.entries(chosen)) {
    if (!keys || !id.startsWith(PREFIX) || byName.has(id.slice(PREFIX.length))) continue;
    const [title, another] = inPresentLanguage(id.slice(PREFIX.length)).filter((name) => byName.has(name));
    if (title && !another && !chosen[PREFIX + title]) ids.set(title, id);
  }
  return [...byName].flatMap(([title, button]) =>
    button
      ? [{ id: ids.get(title) ?? PREFIX + title, group: t('frame.groups.page'), title, run: () => press(button) }]
      : [],
  );
}

function press(button: HTMLElement): void {
  button.focus();
  // A tab is chosen as the mouse goes down.
  if (button.role === 'tab') button.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
  button.click();
}

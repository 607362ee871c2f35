import { t } from '../../locales';
import { type Command, commands } from './registry';

/**
 * The present page's buttons as commands, so that every action can be found and given a key. A name that several
 * buttons share, as in the rows of a list, does not say which is meant, and is left out.
 */
export function pageButtons(): Command[] {
  const byName = new Map<string, HTMLElement | null>(commands.value.map(({ title }) => [title, null]));
  for (const button of document.querySelectorAll<HTMLElement>('main :is(.button, [role=tab]):enabled')) {
    const name = (button.ariaLabel ?? button.innerText).replace(/\s+/g, ' ').trim();
    if (name && button.checkVisibility()) byName.set(name, byName.has(name) ? null : button);
  }
  return [...byName].flatMap(([title, button]) =>
    button ? [{ id: `/button/${title}`, group: t('frame.groups.page'), title, run: () => press(button) }] : [],
  );
}

function press(button: HTMLElement): void {
  button.focus();
  // A tab is chosen as the mouse goes down.
  if (button.role === 'tab') button.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
  button.click();
}

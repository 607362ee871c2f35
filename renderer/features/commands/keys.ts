export const isMac = navigator.userAgent.includes('Mac');

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const keysByCode: Record<string, string> = { Comma: ',', Period: '.', Slash: '/', Backquote: '`', Space: 'Space' };
const macSigns: Record<string, string> = { Mod: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' };

/**
 * Names a press as a command's `keys` do, or gives null for one that types or moves. A Latin letter goes by the layout.
 * Other keys go by their place, since Shift, Option and other alphabets change what they type.
 */
export function keysOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: Press, onMac = isMac): string | null {
  if (['Control', 'Meta', 'Alt', 'AltGraph', 'Shift'].includes(key) || (metaKey && !onMac)) return null;
  if (!ctrlKey && !metaKey && !altKey && !/^F\d+$/.test(key)) return null;
  const name = /^[a-z]$/i.test(key) ? key : (keysByCode[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key);
  const held = { Mod: onMac ? metaKey : ctrlKey, Ctrl: onMac && ctrlKey, Alt: altKey, Shift: shiftKey };
  const modifiers = Object.entries(held).flatMap(([modifier, isHeld]) => (isHeld ? [modifier] : []));
  return [...modifiers, name.length === 1 ? name.toUpperCase() : name].join('+');
}

/** As this system writes a shortcut. */
export function showKeys(keys: string): string {
  return isMac
    ? keys.replace(/(\w+)\+/g, (_, modifier: string) => macSigns[modifier] ?? '')
    : keys.replace('Mod', 'Ctrl');
}

/** Whether a press means something already where the focus is, so that no shortcut may take it. */
export function belongsToFocus(keys: string, focus: 'terminal' | 'text' | 'other', onMac = isMac): boolean {
  // On a Mac, Option types characters, such as # on a British keyboard.
  if (onMac) return focus !== 'other' && !/^(Mod|F\d)/.test(keys);
  return focus === 'terminal' && /^(Mod|Alt)\+[A-Z]$/.test(keys);
}

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

interface Situation {
  isMac: boolean;
  hasSelection: boolean;
  /** An editor or a pager has the screen. */
  isFullScreen: boolean;
  isReadOnly: boolean;
}

/** Who gets a key that is pressed in a terminal. */
export function keyMeaning(press: Press, now: Situation): 'copy' | 'find' | 'leave' | 'browser' | 'shell' {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = press;
  if (key === 'Escape' && (shiftKey || now.isReadOnly)) return 'leave';
  if (key === 'Tab' && now.isReadOnly) return 'browser';
  if (!(now.isMac ? metaKey : ctrlKey) || altKey) return 'shell';
  // With another alphabet, a key goes by its place.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace('Key', '');
  if (letter === 'F' && !shiftKey && (now.isMac || !now.isFullScreen)) return 'find';
  if (now.isMac) return 'shell';
  if (letter === 'C' && (shiftKey || now.hasSelection)) return 'copy';
  return letter === 'V' && (shiftKey || !now.isFullScreen) ? 'browser' : 'shell';
}

/** Reports of the device, the cursor, a mode, the size, the focus, a colour or a setting. */
// eslint-disable-next-line no-control-regex -- They are escape sequences.
const answer = /^\x1b(\[[?>]?[\d;]*(\$y|[cnRtIO])|[\]P].*\x1b\\)$/s;

/** Whether the screen sent this by itself. xterm.js hands it over in the same way as a key. */
export function isAnswer(data: string): boolean {
  return answer.test(data);
}

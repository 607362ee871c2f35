/** The key code of a key that an input method consumed. Safari sends it just after the composition has ended. */
const INPUT_METHOD_KEY_CODE = 229;
const PAGE_ROWS = 10;
const steps = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', PAGE_ROWS],
  ['PageUp', -PAGE_ROWS],
]);

export function isForInputMethod(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;
}

/** Lets a text field drive the list below it, so that the focus never has to leave the field. */
export function steerList(
  event: KeyboardEvent,
  list: { at: number; length: number; select(index: number): void; enter(): void },
): void {
  const step = steps.get(event.key);
  if (isForInputMethod(event) || (step === undefined && event.key !== 'Enter')) return;
  event.preventDefault();
  if (step === undefined) list.enter();
  else if (list.length > 0) list.select(Math.max(0, Math.min(list.length - 1, list.at + step)));
}

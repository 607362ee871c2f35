import { type ErrorData, toErrorData } from '@shared/errors';
import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { useStored } from '../../ui/stored';
import { belongsToFocus, keysOf, showKeys } from './keys';
import { pageButtons } from './page-buttons';
import { type Command, commands } from './registry';

/** A shell keeps Ctrl+K for itself, and editors have taught this one. */
const secondKeys: Record<string, string> = { 'Mod+Shift+P': 'window.palette' };

function focusOf({ target }: KeyboardEvent): 'terminal' | 'text' | 'other' {
  if (!(target instanceof Element)) return 'other';
  if (target.closest('.xterm')) return 'terminal';
  return target.closest('input, textarea, [role=textbox]') ? 'text' : 'other';
}

export const useShortcuts = defineStore('shortcuts', () => {
  /** The user's own keys by command. Empty takes a command's keys away. */
  const chosen = useStored<Record<string, string>>('shortcuts', {}, { acrossTabs: true });
  const dialog = ref<'palette' | 'shortcuts' | null>(null);
  const isRecording = ref(false);
  /** A command has no place of its own to show a failure in. */
  const failure = shallowRef<ErrorData | null>(null);

  const keysFor = ({ id, keys }: Command): string => chosen.value[id] ?? keys ?? '';

  /** A title with its command's shortcut, for a button's tooltip. */
  function hint(title: string, id: string): string {
    const command = commands.value.find((offered) => offered.id === id);
    return command && keysFor(command) ? `${title} (${showKeys(keysFor(command))})` : title;
  }

  /** Whatever had these keys loses them. */
  function assign(command: Command, keys: string): void {
    const taken = commands.value.filter((other) => keys && keysFor(other) === keys).map(({ id }) => [id, '']);
    const kept = Object.entries(chosen.value).filter(([, others]) => !keys || others !== keys);
    chosen.value = Object.fromEntries([...kept, ...taken, [command.id, keys]]);
  }

  async function run(command: Command): Promise<void> {
    failure.value = null;
    try {
      await command.run();
    } catch (error) {
      failure.value = toErrorData(error);
    }
  }

  function onKey(event: KeyboardEvent): void {
    if (isRecording.value || event.isComposing || event.getModifierState('AltGraph')) return;
    const keys = keysOf(event);
    if (!keys || belongsToFocus(keys, focusOf(event))) return;
    const ownId = Object.keys(chosen.value).find((id) => chosen.value[id] === keys);
    const command =
      (ownId ? [...commands.value, ...pageButtons(chosen.value)].find(({ id }) => id === ownId) : undefined) ??
      commands.value.findLast((offered) => keysFor(offered) === keys) ??
      commands.value.find(({ id }) => id === secondKeys[keys]);
    if (!command) return;
    // A dialog may hold a draft, or wait for a decision. One that only picks something gives way.
    const open = document.querySelector(':is([role=dialog], [role=alertdialog]):not(.monaco-editor *)');
    if (open && !open.querySelector('input[role=combobox]')) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down would go on to approve, or to run, what nobody has seen yet.
    if (event.repeat) return;
    dialog.value = null;
    void run(command);
  }

  return { chosen, dialog, isRecording, failure, keysFor, hint, assign, run, onKey };
});

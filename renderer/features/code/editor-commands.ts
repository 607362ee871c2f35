import { ForgeError } from '@shared/errors';
import type { editor } from 'monaco-editor/editor';
import { onWatcherCleanup, type Ref, watch } from 'vue';
import { locale, t } from '../../locales';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import type { EntryActions } from './entry-actions';
import type { Tabs } from './tabs';

interface Surroundings {
  tabs: Tabs;
  actions: EntryActions;
  viewer: Ref<editor.IStandaloneCodeEditor | undefined>;
  findReferences(name: string): unknown;
}

const editorActions = [
  ['find', 'actions.find', 'Mod+F'],
  ['replace', 'editor.action.startFindReplaceAction'],
  ['goToLine', 'editor.action.gotoLine', 'Mod+G'],
  ['foldAll', 'editor.foldAll'],
  ['unfoldAll', 'editor.unfoldAll'],
] as const;

/** What acts on the text under the cursor, for the palette and for the editor's own menu. */
export function useEditorCommands({ tabs, actions, viewer, findReferences }: Surroundings): { addSelection(): void } {
  const { broker } = useConnection();

  /** Never a word of a sensitive file, which a search would send on and keep on show. */
  function nameAtCursor(): string {
    const position = viewer.value?.getPosition();
    if (!position || tabs.active?.isSensitive) return '';
    return viewer.value?.getModel()?.getWordAtPosition(position)?.word ?? '';
  }

  function addSelection(): void {
    const [document, selection] = [tabs.active, viewer.value?.getSelection()];
    if (!document) return;
    const { path } = document;
    if (!selection || selection.isEmpty()) return actions.addToContext({ kind: 'file', path });
    if (document.isSensitive)
      return void actions.action.run(() =>
        Promise.reject(new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', t('editor.secretSelection'))),
      );
    const { startLineNumber: line, endLineNumber, endColumn } = selection;
    const endLine = Math.max(line, endLineNumber - (endColumn === 1 ? 1 : 0));
    const text = viewer.value?.getModel()?.getValueInRange(selection) ?? '';
    actions.addToContext({ kind: 'selection', path, line, endLine, text });
  }

  /** By name: a definition in this file, else the only one. Otherwise the references are the next best thing. */
  async function goToDefinition(): Promise<void> {
    const [document, name] = [tabs.active, nameAtCursor()];
    if (!document || !name) return;
    const named = (await broker.call('search.symbols', { ...document.where, query: name })).filter(
      (found) => found.name === name,
    );
    const found = named.find(({ path }) => path === document.path) ?? (named.length === 1 ? named[0] : undefined);
    if (found) tabs.open({ path: found.path, line: found.line });
    else findReferences(name);
  }

  const own = [
    { id: 'addSelection', keys: 'Mod+L', run: addSelection },
    { id: 'definition', keys: 'F12', run: () => void actions.action.run(goToDefinition) },
    { id: 'references', keys: 'Shift+F12', run: () => void findReferences(nameAtCursor()) },
  ] as const;

  watch([viewer, locale], () => {
    const added = own.map(({ id, run }) =>
      viewer.value?.addAction({ id, label: t(`editor.commands.${id}`), contextMenuGroupId: 'navigation', run }),
    );
    onWatcherCleanup(() => added.forEach((action) => action?.dispose()));
  });

  useCommands(() => {
    const view = viewer.value;
    if (!view) return [];
    const borrowed = editorActions.map(([id, action, keys]) => ({
      id,
      keys,
      run: () => (view.focus(), view.getAction(action)?.run()),
    }));
    return [...own, ...borrowed].map(({ id, keys, run }) => ({
      id: `code.${id}`,
      group: t('search.code'),
      title: t(`editor.commands.${id}`),
      keys,
      run,
    }));
  });

  return { addSelection };
}

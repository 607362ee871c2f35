<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import { ownTask } from '../../ui/own-task';
import type { Monaco } from '../changes/load-monaco';
import { useSettled } from '../search/settled';
import { changedLines } from './changed-lines';
import type { OpenDocument } from './document';
import type { Tabs } from './tabs';

const TYPING_PAUSE_MS = 200;

// One editor for all tabs. Each keeps a model, and so its undo history, and its place in it.
const { monaco, tabs, document, text, wraps, isNew } = defineProps<{
  monaco: Monaco;
  tabs: Tabs;
  document: OpenDocument;
  text: string;
  wraps: boolean;
  /** The file has no base because all of it is added. */
  isNew: boolean;
}>();
const emit = defineEmits<{ ready: [viewer: editor.IStandaloneCodeEditor | undefined] }>();
const container = useTemplateRef('container');
const viewer = shallowRef<editor.IStandaloneCodeEditor>();

interface Held {
  path: string;
  model: editor.ITextModel;
  /** What the model holds, so that a keystroke need not read it twice. */
  text: string;
  view: editor.ICodeEditorViewState | null;
  gutter: string[];
}
/** A mask has a model of its own, so that no undo crosses between it and the text. */
const held = new Map<string, Held>();
const shown = shallowRef<Held>();
let isReplacing = false;

function hold(): Held {
  const key = `${document.isMasked} ${document.path}`;
  const known = held.get(key);
  if (known) return known;
  const model = monaco.createModel(document.path, text);
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  const made = { path: document.path, model, text, view: null, gutter: [] };
  held.set(key, made);
  return made;
}

/** As an edit, so that undo brings back a draft that was discarded. */
function replaceText(view: editor.ICodeEditor, file: Held): void {
  const state = view.saveViewState();
  isReplacing = true;
  file.model.pushStackElement();
  file.model.pushEditOperations(null, [{ range: file.model.getFullModelRange(), text }], () => null);
  file.model.pushStackElement();
  isReplacing = false;
  file.text = text;
  view.restoreViewState(state);
}

function point(view: editor.ICodeEditor, line: number, column = 1, length = 0): void {
  view.setSelection({ startLineNumber: line, startColumn: column, endLineNumber: line, endColumn: column + length });
  view.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
}

function sync(): void {
  const view = viewer.value;
  if (!view) return;
  const next = hold();
  if (next !== shown.value) {
    const line = tabs.lines[next.path];
    if (shown.value) shown.value.view = view.saveViewState();
    shown.value = next;
    view.setModel(next.model);
    if (next.view) view.restoreViewState(next.view);
    else if (line) point(view, line);
  }
  if (next.text !== text) replaceText(view, next);
  const { target } = tabs;
  if (target?.path !== next.path) return;
  if (target.line) point(view, target.line, target.column, target.length);
  if (!target.keepsFocus) view.focus();
  tabs.pointed();
}

watch([viewer, () => document, () => document.isMasked, () => text, () => tabs.target], sync, { flush: 'post' });

watch(
  () => [...tabs.paths],
  (paths) => {
    for (const [key, file] of held) {
      if (paths.includes(file.path)) continue;
      if (file === shown.value) shown.value = undefined;
      file.model.dispose();
      held.delete(key);
    }
  },
  { flush: 'post' },
);

watch([shown, useSettled(() => text, TYPING_PAUSE_MS), () => document.state.base, () => isNew], () => {
  const file = shown.value;
  if (file?.path !== document.path || document.isMasked) return;
  const { base } = document.state;
  const whole = { kind: 'added', line: 1, endLine: file.model.getLineCount() } as const;
  const changes = base === null ? (isNew ? [whole] : []) : changedLines(base, file.text);
  file.gutter = file.model.deltaDecorations(
    file.gutter,
    changes.map(({ kind, line, endLine }) => ({
      range: { startLineNumber: line, startColumn: 1, endLineNumber: endLine, endColumn: 1 },
      options: {
        linesDecorationsClassName: `gutter-change ${kind}`,
        overviewRuler: { color: { id: `gutter.${kind}` }, position: monaco.editor.OverviewRulerLane.Left },
      },
    })),
  );
});

watchEffect(() =>
  viewer.value?.updateOptions({
    readOnly: !document.isEditable,
    domReadOnly: !document.isEditable,
    wordWrap: wraps ? 'on' : 'off',
    ariaLabel: t('editor.textOf', { path: document.path }),
  }),
);

onMounted(async () => {
  if (!container.value) return;
  const view = monaco.editor.create(container.value, { ...monaco.editorOptions, model: null });
  view.onDidChangeModelContent(() => {
    if (!isReplacing && shown.value) document.edit((shown.value.text = shown.value.model.getValue()));
  });
  view.onDidChangeCursorPosition(
    ({ position }) => shown.value && tabs.rememberLine(shown.value.path, position.lineNumber),
  );
  // Making a large file's model and showing it are too much for one task.
  await ownTask();
  if (container.value) hold();
  await ownTask();
  if (container.value) emit('ready', (viewer.value = view));
  else view.dispose();
});

onBeforeUnmount(() => {
  emit('ready', undefined);
  viewer.value?.dispose();
  for (const { model } of held.values()) model.dispose();
});
</script>

<template>
  <div class="grow holder"><div ref="container" class="editor" /></div>
</template>

<style scoped>
.holder {
  position: relative;
}

.editor {
  position: absolute;
  inset: 0;
  isolation: isolate;
}

.editor :deep(.gutter-change) {
  width: 3px !important;
  margin-left: 4px;
  background: var(--accent);
}

.editor :deep(.gutter-change.added) {
  background: var(--success);
}

.editor :deep(.gutter-change.removed) {
  width: 6px !important;
  height: 8px !important;
  margin-top: -4px;
  background: var(--danger);
  clip-path: polygon(0 0, 100% 50%, 0 100%);
}
</style>

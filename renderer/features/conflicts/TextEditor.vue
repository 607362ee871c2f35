<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import type { Monaco } from '../changes/load-monaco';
import { markerLine } from './drafts';

const { monaco, path, text, label, editable } = defineProps<{
  monaco: Monaco;
  path: string;
  text: string;
  label: string;
  editable?: boolean;
}>();
const emit = defineEmits<{ edit: [text: string] }>();
const container = useTemplateRef('container');
const model = monaco.createModel(path, text);
let view: editor.IStandaloneCodeEditor | undefined;
let tints: string[] = [];
let isReplacing = false;

/** Each conflict, from its first marker to its last, and each marker that is left over by itself. */
function conflictRanges(): editor.IModelDeltaDecoration['range'][] {
  let opened: number | undefined;
  return model.getLinesContent().flatMap((line, index) => {
    if (!markerLine.test(line)) return [];
    const startLineNumber = line.startsWith('>') && opened ? opened + 1 : index + 1;
    if (!line.startsWith('|')) opened = line.startsWith('<') ? index + 1 : undefined;
    return [{ startLineNumber, startColumn: 1, endLineNumber: index + 1, endColumn: 1 }];
  });
}

function tintConflicts(): void {
  const options = { isWholeLine: true, className: 'conflict-line' };
  tints = model.deltaDecorations(
    tints,
    conflictRanges().map((range) => ({ range, options })),
  );
}

// As an edit, so that the editor's undo brings back what was typed.
watch(
  () => text,
  () => {
    if (text === model.getValue()) return;
    isReplacing = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    isReplacing = false;
  },
);

onMounted(() => {
  if (!container.value) return;
  view = monaco.editor.create(container.value, {
    ...monaco.viewerOptions,
    ...monaco.gutterFor(model),
    model,
    readOnly: !editable,
    domReadOnly: !editable,
    ariaLabel: label,
    padding: { top: 6 },
    // What is written to the user's file is what they typed.
    autoClosingBrackets: 'never',
    autoClosingComments: 'never',
    autoClosingQuotes: 'never',
    autoSurround: 'never',
  });
  if (!editable) return;
  view.onDidChangeModelContent(() => {
    tintConflicts();
    if (!isReplacing) emit('edit', model.getValue());
  });
  tintConflicts();
  view.revealLineNearTop(conflictRanges()[0]?.startLineNumber ?? 1);
});

onBeforeUnmount(() => {
  view?.dispose();
  model.dispose();
});
</script>

<template>
  <div ref="container" class="text-editor" />
</template>

<style scoped>
.text-editor {
  flex: 1;
  min-height: 0;
  overflow: hidden;
}

.text-editor :deep(.conflict-line) {
  background: color-mix(in srgb, var(--warning) 12%, transparent);
}
</style>

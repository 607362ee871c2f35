<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import type { Monaco } from './load-monaco';
import { useChangeView } from './store';

const { monaco, path, before, after } = defineProps<{ monaco: Monaco; path: string; before: string; after: string }>();
const view = useChangeView();
const container = useTemplateRef('container');
const diff = shallowRef<editor.IStandaloneDiffEditor>();
// Side by side, wrapped lines would be too short to read.
const layout = computed(
  () => ({ renderSideBySide: view.sideBySide, wordWrap: view.sideBySide ? 'off' : 'on' }) as const,
);
let shown: editor.IDiffEditorViewModel | undefined;

function release(viewModel: editor.IDiffEditorViewModel | undefined): void {
  viewModel?.dispose();
  viewModel?.model.original.dispose();
  viewModel?.model.modified.dispose();
}

function revealPlace(): void {
  if (!diff.value || view.place?.path !== path || !view.place.line) diff.value?.revealFirstDiff();
  else monaco.showLine(diff.value, view.place.line);
}

async function showFile(): Promise<void> {
  if (!diff.value) return;
  const [original, modified] = [monaco.createModel(path, before), monaco.createModel(path, after)];
  const [previous, next] = [shown, diff.value.createViewModel({ original, modified })];
  diff.value.setModel((shown = next));
  diff.value.updateOptions(monaco.gutterFor(original, modified));
  release(previous);
  await next.waitForDiff();
  if (shown === next) revealPlace();
}

watchEffect(() => diff.value?.updateOptions(layout.value));
watch([diff, () => path, () => before, () => after], showFile);
watch(() => view.place, revealPlace);

onMounted(() => {
  if (!container.value) return;
  diff.value = monaco.editor.createDiffEditor(container.value, {
    ...monaco.viewerOptions,
    ...layout.value,
    useInlineViewWhenSpaceIsLimited: false,
    // Whitespace is part of what gets applied.
    ignoreTrimWhitespace: false,
    hideUnchangedRegions: { enabled: true, contextLineCount: 6, minimumLineCount: 8 },
    renderOverviewRuler: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    originalAriaLabel: t('changes.before'),
    modifiedAriaLabel: t('changes.after'),
  });
});

onBeforeUnmount(() => {
  diff.value?.setModel(null);
  diff.value?.dispose();
  release(shown);
  shown = undefined;
});
</script>

<template>
  <div ref="container" />
</template>

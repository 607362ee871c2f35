<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import { useSettings } from '../settings/store';
import type { Monaco } from './load-monaco';
import { useChangeView } from './store';

const { monaco, path, language, before, after } = defineProps<{
  monaco: Monaco;
  path: string;
  language: string;
  before: string;
  after: string;
}>();
const settings = useSettings();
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

function modelOf(text: string): editor.ITextModel {
  const model = monaco.editor.createModel(text, language);
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  return model;
}

function revealPlace(): void {
  const line = view.place?.path === path ? view.place.line : undefined;
  if (!line) return void diff.value?.revealFirstDiff();
  diff.value?.setSelection({ startLineNumber: line, startColumn: 1, endLineNumber: line + 1, endColumn: 1 });
  diff.value?.revealLineInCenter(line);
}

async function showFile(): Promise<void> {
  if (!diff.value) return;
  const [previous, next] = [shown, diff.value.createViewModel({ original: modelOf(before), modified: modelOf(after) })];
  diff.value.setModel((shown = next));
  release(previous);
  await next.waitForDiff();
  if (shown === next) revealPlace();
}

watchEffect(() => monaco.editor.setTheme(settings.isDark ? 'dark' : 'light'));
watchEffect(() => diff.value?.updateOptions(layout.value));
watch([diff, () => path, () => before, () => after], showFile);
watch(() => view.place, revealPlace);

onMounted(() => {
  if (!container.value) return;
  diff.value = monaco.editor.createDiffEditor(container.value, {
    readOnly: true,
    domReadOnly: true,
    automaticLayout: true,
    ...layout.value,
    useInlineViewWhenSpaceIsLimited: false,
    // Whitespace is part of what gets applied.
    ignoreTrimWhitespace: false,
    hideUnchangedRegions: { enabled: true, contextLineCount: 6, minimumLineCount: 8 },
    renderOverviewRuler: false,
    overviewRulerLanes: 0,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    renderLineHighlight: 'none',
    scrollBeyondLastLine: false,
    glyphMargin: false,
    folding: false,
    lineNumbersMinChars: 3,
    minimap: { enabled: false },
    guides: { indentation: false },
    lineDecorationsWidth: 18,
    matchBrackets: 'never',
    scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
    padding: { top: 6, bottom: 6 },
    fontFamily: getComputedStyle(container.value).getPropertyValue('--font-code'),
    fontSize: 12,
    lineHeight: 19,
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
  <div ref="container" class="diff" />
</template>

<style scoped>
.diff {
  flex: 1;
  min-height: 0;
  overflow: hidden;
}
</style>

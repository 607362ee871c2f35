<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import { ownTask } from '../../ui/own-task';
import UiLoading from '../../ui/UiLoading.vue';
import type { Monaco } from './load-monaco';
import { useChangeView } from './store';

const { monaco, path, before, after, ignoreWhitespace, unfolded } = defineProps<{
  monaco: Monaco;
  path: string;
  before: string;
  after: string;
  ignoreWhitespace?: boolean;
  /** Shows the long stretches without a change too. */
  unfolded?: boolean;
}>();
/** Drawn over the diff, anew for each text. It takes over the scrolling to the first change. */
const slots = defineSlots<{ default?(props: { viewer: editor.ICodeEditor; changedLines: number[] }): unknown }>();
const view = useChangeView();
const container = useTemplateRef('container');
const diff = shallowRef<editor.IStandaloneDiffEditor>();
// Side by side, wrapped lines would be too short to read.
const layout = computed(
  () =>
    ({
      renderSideBySide: view.sideBySide,
      wordWrap: view.sideBySide ? 'off' : 'on',
      ignoreTrimWhitespace: ignoreWhitespace,
      hideUnchangedRegions: { enabled: !unfolded, contextLineCount: 6, minimumLineCount: 8 },
    }) as const,
);
/** Null until the text on show has been compared. */
const changedLines = shallowRef<number[] | null>(null);
let shown: editor.IDiffEditorViewModel | undefined;

/** Monaco clears the names of both sides at each change of options, and reads its own only when they differ. */
function setOptions(options: editor.IDiffEditorOptions): void {
  diff.value?.updateOptions(options);
  diff.value?.getOriginalEditor().updateOptions({ ariaLabel: t('changes.before') });
  diff.value?.getModifiedEditor().updateOptions({ ariaLabel: t('changes.after') });
}

function release(viewModel: editor.IDiffEditorViewModel | undefined): void {
  viewModel?.dispose();
  viewModel?.model.original.dispose();
  viewModel?.model.modified.dispose();
}

function revealPlace(): void {
  if (diff.value && view.place?.path === path && view.place.line) monaco.showLine(diff.value, view.place.line);
  else if (!slots.default) diff.value?.revealFirstDiff();
}

async function showFile(): Promise<void> {
  if (!diff.value) return;
  changedLines.value = null;
  const [original, modified] = [monaco.createModel(path, before), monaco.createModel(path, after)];
  const [previous, next] = [shown, diff.value.createViewModel({ original, modified })];
  diff.value.setModel((shown = next));
  setOptions(monaco.gutterFor(original, modified));
  release(previous);
  await next.waitForDiff();
  if (shown !== next) return;
  changedLines.value = diff.value.getLineChanges()?.map((lines) => lines.modifiedStartLineNumber) ?? [];
  revealPlace();
}

watchEffect(() => setOptions(layout.value));
watch([diff, () => path, () => before, () => after], showFile);
watch(() => view.place, revealPlace);

let made: editor.IStandaloneDiffEditor | undefined;

onMounted(async () => {
  await ownTask();
  if (!container.value) return;
  made = monaco.editor.createDiffEditor(container.value, {
    ...monaco.viewerOptions,
    ...layout.value,
    useInlineViewWhenSpaceIsLimited: false,
    renderOverviewRuler: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
  });
  await ownTask();
  if (container.value) diff.value = made;
});

onBeforeUnmount(() => {
  made?.setModel(null);
  made?.dispose();
  // Monaco makes every tooltip through the newest editor's services, and a diff's end with it. A plain editor's stay.
  monaco.editor.create(document.createElement('div'), { model: null }).dispose();
  release(shown);
  shown = undefined;
});
</script>

<template>
  <div class="viewer">
    <div ref="container" class="editor" />
    <UiLoading v-if="!changedLines" class="comparing" label="" />
    <slot v-if="diff && changedLines" :viewer="diff.getModifiedEditor()" :changed-lines />
  </div>
</template>

<style scoped>
.viewer {
  position: relative;
}

.editor {
  position: absolute;
  inset: 0;
  isolation: isolate;
}

/* Until it has compared them, Monaco draws the two texts as if nothing differed. */
.viewer > .comparing {
  position: absolute;
  inset: 0;
  background: var(--surface);
  pointer-events: none;
}
</style>

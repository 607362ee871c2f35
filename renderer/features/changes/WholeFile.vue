<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watchEffect } from 'vue';
import { t } from '../../locales';
import type { Monaco } from './load-monaco';
import { useChangeView } from './store';

// A created or deleted file. The diff editor would compare it with one empty line, and show that line as changed.
const { monaco, path, text, side } = defineProps<{
  monaco: Monaco;
  path: string;
  text: string;
  side: 'before' | 'after';
}>();
/** Drawn over the file, anew for each text. */
defineSlots<{ default?(props: { viewer: editor.ICodeEditor }): unknown }>();
const view = useChangeView();
const container = useTemplateRef('container');
const viewer = shallowRef<editor.IStandaloneCodeEditor>();
const modelId = shallowRef<string>();

watchEffect((onCleanup) => {
  if (!viewer.value) return;
  const model = monaco.createModel(path, text.replace(/\r?\n$/, ''));
  const className = side === 'after' ? 'line-insert' : 'line-delete';
  model.deltaDecorations([], [{ range: model.getFullModelRange(), options: { isWholeLine: true, className } }]);
  viewer.value.setModel(model);
  viewer.value.updateOptions({ ...monaco.gutterFor(model), ariaLabel: t(`changes.${side}`) });
  modelId.value = model.id;
  onCleanup(() => model.dispose());
});

watchEffect(() => {
  if (viewer.value && view.place?.path === path && view.place.line) monaco.showLine(viewer.value, view.place.line);
});

onMounted(() => {
  if (container.value) viewer.value = monaco.editor.create(container.value, { ...monaco.viewerOptions, model: null });
});
onBeforeUnmount(() => viewer.value?.dispose());
</script>

<template>
  <div class="viewer">
    <div ref="container" class="editor" />
    <div v-if="viewer && modelId" :key="modelId"><slot :viewer /></div>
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
</style>

<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { onBeforeUnmount, shallowRef, watchEffect } from 'vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiResource from '../../ui/UiResource.vue';
import { useMonaco } from '../history/texts';
import BlameColumn from './BlameColumn.vue';
import CodeEditor from './CodeEditor.vue';
import type { OpenDocument } from './document';
import ImageView from './ImageView.vue';
import PlainView from './PlainView.vue';
import type { Tabs } from './tabs';

const { document } = defineProps<{
  tabs: Tabs;
  document: OpenDocument;
  wraps: boolean;
  showsBlame: boolean;
  isNew: boolean;
}>();
const viewer = defineModel<editor.IStandaloneCodeEditor | undefined>('viewer', { required: true });
const loaded = useMonaco();

/** The editor stays, out of sight, while another kind of file is shown, so that its tabs keep their undo history. */
const inEditor = shallowRef<{ document: OpenDocument; text: string }>();
const own = shallowRef<editor.IStandaloneCodeEditor>();
watchEffect(() => {
  if (document.text !== null) inEditor.value = { document, text: document.text };
});
watchEffect(() => (viewer.value = document.text === null ? undefined : own.value));
onBeforeUnmount(() => (viewer.value = undefined));
</script>

<template>
  <div class="fill view">
    <div v-if="inEditor" class="sides" :class="{ away: document.text === null }">
      <BlameColumn v-if="showsBlame && viewer && document.state.file?.form" :key="document.path" :viewer :document />
      <UiResource v-slot="{ value: monaco }" :of="loaded">
        <CodeEditor v-bind="inEditor" :monaco :tabs :wraps :is-new @ready="own = $event" />
      </UiResource>
    </div>
    <template v-if="document.text === null && !document.state.error">
      <UiLoading v-if="!document.state.file" />
      <ImageView v-else-if="document.state.file.kind === 'image'" :url="document.state.saved" :path="document.path" />
      <PlainView v-else :key="document.path" :document :tabs />
    </template>
  </div>
</template>

<style scoped>
.view {
  position: relative;
}

.sides {
  position: absolute;
  inset: 0;
  display: flex;
}

.away {
  opacity: 0;
  visibility: hidden;
}
</style>

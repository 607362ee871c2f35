<script setup lang="ts">
import type { editor } from 'monaco-editor/editor';
import { computed, onWatcherCleanup, shallowRef, watch } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import type { OpenDocument } from './document';
import type { EntryActions } from './entry-actions';

const { document, viewer } = defineProps<{
  document: OpenDocument | null;
  viewer: editor.ICodeEditor | undefined;
  notice: EntryActions['notice'];
}>();
const encodingNames = {
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  gb18030: 'GB18030',
  'windows-1252': 'Windows-1252',
};
const file = computed(() => document?.state.file);
const cursor = shallowRef({ line: 1, column: 1 });

watch(
  () => viewer,
  (view) => {
    const read = (): void => {
      const { lineNumber: line = 1, column = 1 } = view?.getPosition() ?? {};
      cursor.value = { line, column };
    };
    const listeners = [view?.onDidChangeCursorPosition(read), view?.onDidChangeModel(read)];
    onWatcherCleanup(() => listeners.forEach((listener) => listener?.dispose()));
    read();
  },
  { immediate: true },
);
</script>

<template>
  <div class="row fixed muted small status" role="group" :aria-label="t('editor.status')">
    <p class="row grow" role="status">
      <template v-if="notice">
        <span class="truncate said">{{ notice.text }}</span>
        <RouterLink v-if="notice.link" class="link fixed" :to="notice.link.to">{{ notice.link.label }}</RouterLink>
      </template>
      <span v-else class="truncate">{{ document?.path }}</span>
    </p>
    <template v-if="file?.form">
      <span class="fixed">{{ t('editor.position', cursor) }}</span>
      <span class="fixed">{{ encodingNames[file.form.encoding] }}{{ file.form.bom ? ' BOM' : '' }}</span>
      <span class="fixed">{{ file.form.lineEnds === 'mixed' ? t('editor.mixedEnds') : file.form.lineEnds }}</span>
    </template>
    <span v-if="file" class="fixed">{{
      file.bytes < 1000 ? t('editor.bytes', { count: file.bytes }) : formatSize(file.bytes)
    }}</span>
  </div>
</template>

<style scoped>
.status {
  gap: 14px;
  height: 25px;
  padding-inline: 12px;
  border-top: 1px solid var(--border);
  font-variant-numeric: tabular-nums;
}

.said {
  color: var(--text);
}
</style>

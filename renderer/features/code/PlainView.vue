<script setup lang="ts">
import { PAGE_ROWS } from '@shared/domain/file-terms';
import type { RowPage } from '@shared/domain/files';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useSettled } from '../search/settled';
import type { OpenDocument } from './document';
import { useRowWindow } from './row-window';
import type { Tabs } from './tabs';

const ROW_HEIGHT = 19;
const SCROLL_PAUSE_MS = 40;

// A large or a binary file. Only the pages in sight are ever held.
const { document, tabs } = defineProps<{ document: OpenDocument; tabs: Tabs }>();
const file = { ...document.where, path: document.path };
const viewport = useTemplateRef('viewport');
const total = ref(0);
const marked = ref(-1);
const sight = useRowWindow(viewport, () => total.value, ROW_HEIGHT);
const pageOf = (row: number): number => Math.floor(row / PAGE_ROWS);

const pages = useFetched(
  async (broker) => {
    const line = tabs.target?.path === file.path ? tabs.target.line : undefined;
    const numbers = [...new Set([pageOf(sight.start), pageOf(sight.end)])];
    const asked = line ? [{ line }] : numbers.map((number) => ({ row: number * PAGE_ROWS }));
    return Promise.all(asked.map((at) => broker.call('files.rows', { ...file, ...at })));
  },
  useSettled(() => `${pageOf(sight.start)} ${pageOf(sight.end)}`, SCROLL_PAUSE_MS),
  () => document.state.file?.stamp,
  () => tabs.target,
);

async function arrive([page]: RowPage[] = []): Promise<void> {
  total.value = page?.total ?? 0;
  const { target } = tabs;
  if (!page || target?.path !== file.path) return;
  await nextTick();
  const at = page.rows.findIndex(({ label }) => label === String(target.line));
  if (at >= 0) sight.show((marked.value = page.first + at), true);
  if (!target.keepsFocus) viewport.value?.focus();
  tabs.pointed();
}
watch(() => pages.value, arrive);

const drawn = computed(() =>
  Array.from({ length: sight.end - sight.start }, (_, index) => {
    const row = sight.start + index;
    const page = pages.value?.find(({ first }) => pageOf(first) === pageOf(row));
    return { row, label: '', text: '', ...page?.rows[row - page.first] };
  }),
);
const labelWidth = computed(() => `${document.state.file?.kind === 'binary' ? 8 : String(total.value).length}ch`);
</script>

<template>
  <UiResource :of="pages">
    <div
      ref="viewport"
      class="scroll code plain"
      role="group"
      tabindex="0"
      :aria-label="t('editor.textOf', { path: document.path })"
      @scroll="sight.onScroll"
    >
      <div class="rows" :style="{ height: `${sight.height}px` }">
        <div :style="{ translate: `0 ${sight.top}px` }">
          <div
            v-for="{ row, label, text } in drawn"
            :key="row"
            class="line"
            :data-label="label"
            :aria-current="row === marked"
          >
            {{ text }}
          </div>
        </div>
      </div>
    </div>
  </UiResource>
</template>

<style scoped>
.plain {
  overflow-anchor: none;
}

.rows {
  width: max-content;
  min-width: 100%;
  overflow: clip;
}

.line {
  height: 19px;
  padding-right: 12px;
  line-height: 19px;
  tab-size: 4;
  white-space: pre;
}

/* Drawn, and not text, so that copying lines leaves their numbers out. */
.line::before {
  display: inline-block;
  width: v-bind(labelWidth);
  margin-inline: 14px 18px;
  color: var(--text-muted);
  text-align: end;
  content: attr(data-label);
}

.line[aria-current='true'] {
  background: color-mix(in srgb, var(--accent) 10%, transparent);
}
</style>

<script setup lang="ts">
import type { RankedFile } from '@shared/domain/search';
import { SearchX } from '@lucide/vue';
import { useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { steerList } from '../../ui/keys';
import { useStored } from '../../ui/stored';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import { useFetched } from '../connection/fetched';
import PathLabel from './PathLabel.vue';
import { useSettled } from './settled';
import { useFinder, type Where } from './store';

/** A request is prose, and ranking it may call an embedding model. */
const TYPING_PAUSE_MS = 400;
const FILES_SHOWN = 30;

const { where } = defineProps<{ where: Where; isIndexing: boolean }>();
const emit = defineEmits<{ enter: [] }>();
const finder = useFinder();
const list = useTemplateRef('list');
const typed = useStored(`search.request.${where.projectId}`, '');
const text = useSettled(() => typed.value.trim(), TYPING_PAUSE_MS);
const ranked = useFetched(
  async (broker) =>
    text.value ? broker.call('search.context', { ...where, text: text.value, limit: FILES_SHOWN }) : [],
  text,
  () => where.taskId,
);

function show(file: RankedFile | undefined, range = file?.ranges[0]): void {
  finder.shown = file ? { path: file.path, ...range } : null;
}

watch(
  () => ranked.value,
  (files) => show(files?.[0]),
);

function focusFile(index: number): void {
  list.value?.children[index]?.querySelector('button')?.focus();
}

function onKey(event: KeyboardEvent, at: number): void {
  steerList(event, { at, length: ranked.value?.length ?? 0, select: focusFile, enter: () => emit('enter') });
}
</script>

<template>
  <div class="stack form">
    <UiTextarea
      v-model="typed"
      class="input request"
      data-query
      maxlength="200000"
      :aria-label="t('search.relevant.field')"
      :placeholder="t('search.relevant.field')"
      @submit="focusFile(0)"
    />
  </div>
  <UiEmpty v-if="!text" :title="t('search.relevant.idle')" :hint="t('search.relevant.idleHint')" />
  <UiLoading
    v-else-if="ranked.loading && !ranked.value?.length"
    :label="t(isIndexing ? 'search.relevant.waiting' : 'search.searching')"
  />
  <UiResource v-else v-slot="{ value: files }" :of="ranked">
    <UiEmpty v-if="files.length === 0" :icon="SearchX" :title="t('search.relevant.none')" />
    <ol v-else ref="list" class="scroll files" :aria-label="t('search.relevant.tab')" :aria-busy="ranked.loading">
      <li
        v-for="(file, index) in files"
        :key="file.path"
        class="item stack tight file"
        :aria-current="file.path === finder.shown?.path"
        @keydown="onKey($event, index)"
      >
        <button type="button" class="stack tight" @focus="show(file)" @click="show(file)">
          <PathLabel :path="file.path" />
          <span class="muted small verbatim">{{ translate(file.reason) }}</span>
        </button>
        <div v-if="file.ranges.length" class="row wrap ranges">
          <button
            v-for="range in file.ranges"
            :key="range.line"
            type="button"
            class="chip small"
            :class="{ link: file.path === finder.shown?.path && range.line === finder.shown.line }"
            @focus="show(file, range)"
            @click="show(file, range)"
          >
            {{ t(range.endLine > range.line ? 'search.lines' : 'search.line', range) }}
          </button>
        </div>
      </li>
    </ol>
  </UiResource>
</template>

<style scoped>
.form {
  flex: none;
  padding: 10px 12px 8px;
}

.request {
  min-height: 68px;
}

.files {
  padding: 0 6px 6px;
}

.files[aria-busy='true'] {
  opacity: 0.6;
}

.file {
  height: auto;
  padding: 6px 8px;
}

.file > button {
  align-items: stretch;
}

.ranges {
  gap: 4px;
}
</style>

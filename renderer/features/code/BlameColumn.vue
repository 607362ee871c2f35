<script setup lang="ts">
import { allPages } from '@shared/api/file-paging';
import type { BlameRange } from '@shared/domain/files';
import type { editor } from 'monaco-editor/editor';
import { onBeforeUnmount, shallowRef, watch } from 'vue';
import { RouterLink } from 'vue-router';
import { locale, t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import type { OpenDocument } from './document';

const { viewer, document } = defineProps<{ viewer: editor.ICodeEditor; document: OpenDocument }>();
const blame = useFetched(
  (broker) => allPages((cursor) => broker.call('files.blame', { ...document.where, path: document.path, cursor })),
  () => document.state.file?.form?.hash,
  () => document.state.base,
);
const notes = shallowRef<(BlameRange & { top: number })[]>([]);

/** A range that begins above the view is named at its first line in sight. */
function place(): void {
  notes.value = viewer.getVisibleRanges().flatMap(({ startLineNumber: first, endLineNumber: last }) =>
    (blame.value ?? [])
      .filter(({ line, endLine }) => line <= last && endLine >= first)
      .map((range) => ({
        ...range,
        top: viewer.getTopForLineNumber(Math.max(first, range.line)) - viewer.getScrollTop(),
      })),
  );
}

function describe({ id, author, time, subject }: NonNullable<BlameRange['commit']>): string {
  return `${subject}\n${id.slice(0, 8)} · ${author} · ${new Date(time).toLocaleString(locale.value)}`;
}

const listeners = [
  viewer.onDidScrollChange(place),
  viewer.onDidLayoutChange(place),
  viewer.onDidChangeHiddenAreas(place),
];
watch(() => blame.value, place, { flush: 'post' });
onBeforeUnmount(() => listeners.forEach((listener) => listener.dispose()));
</script>

<template>
  <aside
    class="stack fixed small blame"
    :aria-label="t('editor.blame')"
    @wheel.passive="viewer.setScrollTop(viewer.getScrollTop() + $event.deltaY)"
  >
    <UiEmpty v-if="document.draft" :title="t('editor.blameNeedsSave')" />
    <UiResource v-else v-slot="{ value: ranges }" :of="blame">
      <UiEmpty v-if="ranges.length === 0" :title="t('editor.neverCommitted')" />
      <template v-for="{ commit, top } in notes" :key="top">
        <RouterLink
          v-if="commit"
          class="row note"
          :style="{ top: `${top}px` }"
          :title="describe(commit)"
          :to="`/projects/${document.where.projectId}/git?commit=${commit.id}`"
        >
          <span class="truncate author">{{ commit.author }}</span>
          <span class="truncate grow muted">{{ commit.subject }}</span>
          <span class="fixed muted">{{ formatAge(commit.time) }}</span>
        </RouterLink>
        <p v-else class="row muted note" :style="{ top: `${top}px` }">{{ t('editor.notCommitted') }}</p>
      </template>
    </UiResource>
  </aside>
</template>

<style scoped>
.blame {
  position: relative;
  width: min(250px, 38%);
  overflow: clip;
  border-right: 1px solid var(--border);
  background: var(--sunken);
}

.note {
  position: absolute;
  inset-inline: 0;
  gap: 6px;
  height: 19px;
  padding-inline: 10px 8px;
  box-shadow: 0 -1px var(--border);
  outline-offset: -2px;
}

a.note:hover {
  background: var(--hover);
}

.author {
  flex: none;
  max-width: 40%;
}
</style>

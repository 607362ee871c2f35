<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import { notesOf } from './review-notes';
import ReviewNotes from './ReviewNotes.vue';
import { useChangeView } from './store';

const { task } = defineProps<{ task: Task }>();
const view = useChangeView();
const text = computed(() => task.review?.summary ?? task.summary);
const counts = computed(() =>
  notesOf(task.review)
    .map(({ kind, items }) => t(`notes.counts.${kind}`, { count: items.length }))
    .join(' · '),
);
</script>

<template>
  <section v-if="text || counts" class="scroll change-summary" :aria-label="t('notes.summary')">
    <UiDisclosure v-model:open="view.summaryOpen">
      <template #summary>
        <span class="medium fixed">{{ t('notes.summary') }}</span>
        <span class="muted small truncate grow">{{ view.summaryOpen ? '' : counts || text }}</span>
      </template>
      <UiMarkdown v-if="text" :text />
      <ReviewNotes v-if="task.review" :review="task.review" />
    </UiDisclosure>
  </section>
</template>

<style scoped>
.change-summary {
  flex: none;
  max-height: 32%;
  padding: 4px 16px;
  border-bottom: 1px solid var(--border);
}
</style>

<script setup lang="ts">
import type { Lesson } from '@shared/domain/lesson';
import { Pencil, Trash } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import FileLink from '../brief/FileLink.vue';

const { lesson } = defineProps<{ lesson: Lesson }>();
const emit = defineEmits<{ edit: []; delete: [] }>();

const record = computed(() => {
  const { source, seen, recalled, helped, missed } = lesson;
  return [
    t(`lessons.sources.${source}`),
    ...(seen > 1 ? [t('lessons.seen', { count: seen })] : []),
    recalled > 0 ? t('lessons.record', { recalled, helped, missed }) : t('lessons.neverRecalled'),
  ].join(' · ');
});
</script>

<template>
  <li class="row">
    <div class="stack tight grow">
      <p v-if="lesson.command" class="verbatim code small">
        <span class="chip">{{ lesson.command }}</span> {{ lesson.situation }}
      </p>
      <p v-else class="verbatim medium">{{ lesson.situation }}</p>
      <p class="verbatim">{{ lesson.advice }}</p>
      <p class="row wrap muted small">
        <UiBadge v-if="lesson.retired" tone="warning" :title="t('lessons.retiredHint')">
          {{ t('lessons.retired') }}
        </UiBadge>
        <span>{{ record }}</span>
        <RouterLink v-if="lesson.taskId" class="link" :to="`/tasks/${lesson.taskId}`">
          {{ t('lessons.openTask') }}
        </RouterLink>
        <FileLink v-for="path in lesson.files" :key="path" :path />
      </p>
    </div>
    <UiButton variant="quiet" :icon="Pencil" :label="t('lessons.edit')" needs="edit" @click="emit('edit')" />
    <UiButton variant="quiet" :icon="Trash" :label="t('lessons.delete')" needs="edit" @click="emit('delete')" />
  </li>
</template>

<style scoped>
li {
  align-items: flex-start;
  gap: 2px;
  padding: 10px 8px 10px 14px;
}
</style>

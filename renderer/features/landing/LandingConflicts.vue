<script setup lang="ts">
import type { Landing } from '@shared/domain/landing';
import { GitCompareArrows } from '@lucide/vue';
import { t } from '../../locales';
import UiCard from '../../ui/UiCard.vue';

const { landing } = defineProps<{ landing: Landing }>();

function titleOf(taskId: string): string {
  return t('landing.conflicts.task', { title: landing.tasks.find(({ id }) => id === taskId)?.title ?? taskId });
}

function describe({ taskId, otherTaskIds }: Landing['conflicts'][number]): string {
  const task = titleOf(taskId);
  if (otherTaskIds.length === 0) return t('landing.conflicts.withUser', { task });
  return t('landing.conflicts.withTasks', { task, others: otherTaskIds.map(titleOf).join(', ') });
}
</script>

<template>
  <UiCard :icon="GitCompareArrows" :title="t('landing.conflicts.title')">
    <ul class="stack scroll conflicts">
      <li v-for="conflict in landing.conflicts" :key="`${conflict.taskId}/${conflict.path}`" class="quote">
        <code class="medium verbatim">{{ conflict.path }}</code>
        <p class="muted">{{ describe(conflict) }}</p>
      </li>
    </ul>
  </UiCard>
</template>

<style scoped>
.conflicts {
  flex: auto;
  max-height: 320px;
}

.quote {
  border-color: var(--danger);
}
</style>

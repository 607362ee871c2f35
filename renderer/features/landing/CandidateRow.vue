<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import { acceptedPaths, type Candidate } from './candidates';

const { candidate } = defineProps<{ candidate: Candidate }>();
const ticked = defineModel<string[]>({ required: true });
const task = computed(() => candidate.task);
const paths = computed(() => acceptedPaths(task.value).join(', '));
const tones: Record<Task['verdict'], Tone> = {
  passed: 'success',
  failed: 'danger',
  notRun: 'warning',
  unchecked: 'neutral',
};
</script>

<template>
  <div class="row candidate" :class="{ open: !candidate.obstacle }">
    <label class="row grow">
      <input v-if="candidate.obstacle" type="checkbox" disabled />
      <input v-else v-model="ticked" type="checkbox" :value="task.id" />
      <span class="stack tight grow">
        <span class="truncate medium" :class="{ muted: candidate.obstacle }" :title="task.title">{{ task.title }}</span>
        <span v-if="candidate.obstacle" class="muted small">{{ t(`landing.obstacles.${candidate.obstacle}`) }}</span>
        <code v-else class="truncate muted" :title="paths">{{ paths }}</code>
      </span>
    </label>
    <UiBadge v-if="!candidate.obstacle" :tone="tones[task.verdict]">{{ t(`verdicts.${task.verdict}.label`) }}</UiBadge>
    <RouterLink
      class="link small medium fixed"
      :to="`/tasks/${task.id}`"
      :aria-label="t('landing.openTask', { title: task.title })"
    >
      {{ t('landing.open') }}
    </RouterLink>
  </div>
</template>

<style scoped>
.candidate {
  gap: 12px;
  padding-right: 14px;
}

label {
  gap: 12px;
  padding: 9px 0 9px 14px;
}

.open label {
  cursor: pointer;
}

.open:hover {
  background: var(--hover);
}
</style>

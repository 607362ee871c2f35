<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { X } from '@lucide/vue';
import { onUnmounted, useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useProjects } from '../projects/store';
import TaskIcon from './TaskIcon.vue';

const SHOWN_SECONDS = 10;

defineProps<{ task: Task }>();
const emit = defineEmits<{ show: []; close: [] }>();
const projects = useProjects();
const toast = useTemplateRef('toast');

// Only the seconds count in which the user could have seen it, and was not about to use it.
let secondsLeft = SHOWN_SECONDS;
const timer = setInterval(() => {
  if (document.hasFocus() && !toast.value?.matches(':hover, :focus-within') && --secondsLeft <= 0) emit('close');
}, 1000);
onUnmounted(() => clearInterval(timer));
</script>

<template>
  <div ref="toast" class="toast" @keydown.esc="emit('close')">
    <TaskIcon :task />
    <p class="truncate medium" :title="task.title">{{ task.title }}</p>
    <UiButton variant="quiet" :icon="X" :label="t('notifier.close')" @click="emit('close')" />
    <p class="truncate muted small line">
      {{ t(`statuses.${task.status}`) }} · {{ projects.find(task.projectId)?.name }}
    </p>
    <div class="row line actions">
      <UiButton @click="emit('show')">{{ t('notifier.show') }}</UiButton>
      <slot />
    </div>
  </div>
</template>

<style scoped>
.toast {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  column-gap: 8px;
  padding: 6px 6px 12px 12px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--raised);
  box-shadow: var(--shadow-high);
}

.line {
  grid-column: 2 / -1;
}

.actions {
  gap: 12px;
  margin-top: 8px;
}
</style>

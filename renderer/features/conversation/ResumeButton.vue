<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Play } from '@lucide/vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

defineProps<{ task: Task }>();
const tasks = useTasks();
const resuming = useAction();
</script>

<template>
  <template v-if="task.actions.includes('resume')">
    <TaskError v-if="resuming.error" class="refusal" :error="resuming.error" :project-id="task.projectId" />
    <UiButton
      variant="primary"
      :icon="Play"
      :busy="resuming.busy"
      @click="resuming.run(() => tasks.call('tasks.resume', { taskId: task.id }))"
    >
      {{ t('actions.resume') }}
    </UiButton>
  </template>
</template>

<style scoped>
.refusal {
  width: 100%;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { RotateCw } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import type { Action } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

const { task, action } = defineProps<{ task: Task; action: Action }>();
const emit = defineEmits<{ started: [taskId: string] }>();
const { broker } = useConnection();
const tasks = useTasks();
const isOffered = computed(
  () =>
    task.checks.some(({ passed }) => !passed) &&
    (task.checksOnly ? !isRunning(task.status) : task.actions.includes('recheck')),
);

function rerun(): Promise<boolean> {
  return action.run(async () =>
    emit('started', tasks.remember(await broker.call('checks.rerunFailed', { taskId: task.id })).id),
  );
}
</script>

<template>
  <UiButton v-if="isOffered" :icon="RotateCw" :disabled="action.busy" needs="check" @click="rerun">{{
    t('problems.rerun')
  }}</UiButton>
</template>

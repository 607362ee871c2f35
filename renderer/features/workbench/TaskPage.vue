<script setup lang="ts">
import { computed, watch } from 'vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useTasks } from '../tasks/store';
import TaskWorkbench from './TaskWorkbench.vue';

const { taskId } = defineProps<{ taskId: string }>();
const tasks = useTasks();
const loaded = useFetched(() => tasks.call('tasks.get', { taskId }));
// The address may hold only a prefix of the id.
const task = computed(() => tasks.find(loaded.value?.id ?? taskId));
// Deleted while it is shown. The broker's answer says so, where the page would otherwise be blank.
watch(task, (present) => present ?? loaded.reload());
</script>

<template>
  <TaskWorkbench v-if="task" :task />
  <UiResource v-else :of="loaded" />
</template>

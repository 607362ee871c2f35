<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useProjects } from '../projects/store';
import TaskIcon from '../tasks/TaskIcon.vue';

defineProps<{ tasks: Task[]; label: string }>();
const projects = useProjects();
</script>

<template>
  <div class="group home-list">
    <UiVirtualList v-slot="{ item: task }" :items="tasks" :row-height="34" :key-of="({ id }) => id" :label>
      <RouterLink class="row item" :to="`/tasks/${task.id}`">
        <TaskIcon :task />
        <span class="truncate medium">{{ task.title }}</span>
        <span class="truncate muted small project">{{ projects.find(task.projectId)?.name }}</span>
        <span class="muted small fixed">{{ t(`statuses.${task.status}`) }}</span>
        <time class="muted small" :datetime="task.updatedAt">{{ formatAge(task.updatedAt) }}</time>
      </RouterLink>
    </UiVirtualList>
  </div>
</template>

<style scoped>
.project {
  flex: 1 0 80px;
}
</style>

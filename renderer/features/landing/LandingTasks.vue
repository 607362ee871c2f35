<script setup lang="ts">
import type { Landing } from '@shared/domain/landing';
import { Merge } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiCard from '../../ui/UiCard.vue';
import { useTasks } from '../tasks/store';
import TaskIcon from '../tasks/TaskIcon.vue';

const { landing } = defineProps<{ landing: Landing }>();
const tasks = useTasks();
const rows = computed(() => landing.tasks.map(({ id, title }) => ({ id, title, task: tasks.find(id) })));
</script>

<template>
  <UiCard :icon="Merge" :title="t('landing.tasks')">
    <ol class="tasks">
      <li v-for="{ id, title, task } in rows" :key="id">
        <RouterLink class="row item" :to="`/tasks/${id}`" :title>
          <TaskIcon v-if="task" :task />
          <span class="truncate grow">{{ title }}</span>
          <span v-if="task" class="muted small fixed">{{ t(`statuses.${task.status}`) }}</span>
        </RouterLink>
      </li>
    </ol>
  </UiCard>
</template>

<style scoped>
.tasks {
  margin: -4px -8px;
}
</style>

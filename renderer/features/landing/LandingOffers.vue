<script setup lang="ts">
import { MIN_LANDED_TASKS } from '@shared/domain/landing-rules';
import { Merge } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { useProjects } from '../projects/store';
import { useTasks } from '../tasks/store';
import { pickerAddress } from './addresses';
import { landableAmong } from './candidates';

const projects = useProjects();
const tasks = useTasks();
/** A team lands from its board, and of a set of attempts only one is wanted. */
const ungrouped = computed(() => tasks.newestFirst.filter(({ group }) => group === null));
const offers = computed(() =>
  (projects.list.value ?? [])
    .map(({ id, name }) => ({ id, name, taskIds: landableAmong(ungrouped.value, id).map((task) => task.id) }))
    .filter(({ taskIds }) => taskIds.length >= MIN_LANDED_TASKS),
);
</script>

<template>
  <p v-for="{ id, name, taskIds } in offers" :key="id" class="row">
    <RouterLink class="row link medium" :to="pickerAddress(id, taskIds)">
      <Merge />{{ t('landing.offer', { count: taskIds.length, project: name }) }}
    </RouterLink>
  </p>
</template>

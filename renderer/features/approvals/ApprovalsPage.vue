<script setup lang="ts">
import { waitsForUser } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { Inbox } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { useTasks } from '../tasks/store';
import WaitingTask from './WaitingTask.vue';

const tasks = useTasks();

/** The longest waiting first. Each keeps its place, so that no new request appears under the pointer. */
const waiting = computed<Task[]>((before = []) => {
  const placeOf = ({ id }: Task): number => before.findIndex((task) => task.id === id) + 1 || before.length + 1;
  return tasks.newestFirst
    .filter(waitsForUser)
    .sort((one, other) => placeOf(one) - placeOf(other) || one.updatedAt.localeCompare(other.updatedAt));
});
</script>

<template>
  <UiPage :title="t('centre.title')" :description="t('centre.description')">
    <UiResource :of="tasks.listing">
      <div v-if="waiting.length === 0" class="group">
        <UiEmpty :icon="Inbox" :title="t('centre.none')" :hint="t('centre.noneHint')" />
      </div>
      <UiBoundary v-for="task in waiting" :key="task.id"><WaitingTask :task /></UiBoundary>
    </UiResource>
  </UiPage>
</template>

<script setup lang="ts">
import { ClipboardList, FileDiff, SquarePen } from '@lucide/vue';
import { watchEffect } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useTasks } from '../tasks/store';

// A project's Plan and Changes, for as long as it has no task.
const { projectId, pane } = defineProps<{ projectId: string; pane: 'plan' | 'changes' }>();
const [router, tasks] = [useRouter(), useTasks()];

watchEffect(() => {
  const newest = tasks.newestFirst.find((task) => task.projectId === projectId);
  if (newest) void router.replace(`/tasks/${newest.id}?pane=${pane}`);
});
</script>

<template>
  <UiResource :of="tasks.listing">
    <UiEmpty
      :icon="pane === 'plan' ? ClipboardList : FileDiff"
      :title="t('tasks.none')"
      :hint="t(`pane.noTask.${pane}`)"
    >
      <UiButton variant="primary" :icon="SquarePen" @click="router.push(`/projects/${projectId}`)">
        {{ t('tasks.new') }}
      </UiButton>
    </UiEmpty>
  </UiResource>
</template>

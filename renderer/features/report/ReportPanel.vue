<script setup lang="ts">
import { reportAsMarkdown } from '@shared/domain/report-markdown';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { computed } from 'vue';
import { locale, messages } from '../../locales';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import CopyButtons from '../modes/CopyButtons.vue';

const { task } = defineProps<{ task: Task }>();
const report = useFetched(
  (broker) => broker.call('reports.get', { taskId: task.id }),
  // A running task changes too often to follow each event.
  () => (isRunning(task.status) ? task.status : task.sequence),
);
const markdown = computed(() => (report.value ? reportAsMarkdown(report.value, messages[locale.value].report) : ''));
</script>

<template>
  <UiResource :of="report">
    <div class="scroll">
      <div class="row report">
        <UiMarkdown class="grow text" :text="markdown" />
        <CopyButtons class="buttons" :text="markdown" :file-name="`report-${task.id.slice(0, 8)}.md`" />
      </div>
    </div>
  </UiResource>
</template>

<style scoped>
.report {
  align-items: flex-start;
  justify-content: space-between;
  padding: 12px 12px 20px 16px;
}

.text {
  max-width: var(--reading-width);
}

.buttons {
  position: sticky;
  top: 12px;
}
</style>

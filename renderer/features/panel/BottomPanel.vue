<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTabs from '../../ui/UiTabs.vue';
import ProblemsPanel from '../checks/ProblemsPanel.vue';
import ContextPanel from '../context/ContextPanel.vue';
import type { Timeline } from '../conversation/timeline';
import ReportPanel from '../report/ReportPanel.vue';
import JobBar from '../sandbox/JobBar.vue';
import TaskUsage from '../usage/TaskUsage.vue';
import TestsPanel from '../checks/TestsPanel.vue';
import TerminalPanel from '../terminal/TerminalPanel.vue';
import LogsPanel from '../timeline/LogsPanel.vue';
import TimelinePanel from '../timeline/TimelinePanel.vue';
import OutputPanel from './OutputPanel.vue';

export type PanelTab =
  'terminal' | 'tests' | 'logs' | 'output' | 'events' | 'problems' | 'context' | 'usage' | 'report';

const { timeline } = defineProps<{ task: Task; timeline: Timeline }>();
const open = defineModel<boolean>('open', { required: true });
const tab = defineModel<PanelTab>('tab', { required: true });

const tabs = computed(() => [
  { value: 'output' as const, label: t('panel.output'), count: timeline.runs.value.length },
  { value: 'events' as const, label: t('panel.events'), count: timeline.events.value.length },
  ...(['terminal', 'problems', 'tests', 'logs', 'context', 'usage', 'report'] as const).map((value) => ({
    value,
    label: t(`panel.${value}`),
  })),
]);
const shownTab = computed({
  get: () => (open.value ? tab.value : undefined),
  set(chosen) {
    tab.value = chosen ?? tab.value;
    open.value = true;
  },
});
</script>

<template>
  <section class="fill panel" :class="{ open }" :aria-label="t('panel.label')">
    <UiTabs v-model="shownTab" :label="t('panel.label')" :tabs>
      <template #tools>
        <JobBar :task-id="task.id" :runs="timeline.runs.value" />
        <UiButton
          variant="quiet"
          :icon="open ? ChevronDown : ChevronUp"
          :label="t(open ? 'panel.collapse' : 'panel.expand')"
          @click="open = !open"
        />
      </template>
      <UiResource :of="timeline.history">
        <OutputPanel v-if="tab === 'output'" :task-id="task.id" :runs="timeline.runs.value" />
        <ProblemsPanel v-else-if="tab === 'problems'" :task />
        <ContextPanel v-else-if="tab === 'context'" :task />
        <TaskUsage v-else-if="tab === 'usage'" :task />
        <ReportPanel v-else-if="tab === 'report'" :task />
        <TerminalPanel v-else-if="tab === 'terminal'" :project-id="task.projectId" :task-id="task.id" />
        <TestsPanel v-else-if="tab === 'tests'" :task />
        <LogsPanel v-else-if="tab === 'logs'" :task />
        <TimelinePanel v-else :task :timeline />
      </UiResource>
    </UiTabs>
  </section>
</template>

<style scoped>
.panel {
  background: var(--sunken);
}

.panel:not(.open) :deep(.bar) {
  border-bottom-color: transparent;
}
</style>

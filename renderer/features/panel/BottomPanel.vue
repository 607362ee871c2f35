<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTabs from '../../ui/UiTabs.vue';
import ProblemsPanel from '../checks/ProblemsPanel.vue';
import TestsPanel from '../checks/TestsPanel.vue';
import { useCommands } from '../commands/registry';
import type { Timeline } from '../conversation/timeline';
import ReportPanel from '../report/ReportPanel.vue';
import JobBar from '../sandbox/JobBar.vue';
import { type PanelTab, useLayout } from '../shell/layout';
import TerminalPanel from '../terminal/TerminalPanel.vue';
import LogsPanel from '../timeline/LogsPanel.vue';
import TimelinePanel from '../timeline/TimelinePanel.vue';
import TaskUsage from '../usage/TaskUsage.vue';
import OutputPanel from './OutputPanel.vue';

const taskTabs: PanelTab[] = ['terminal', 'problems', 'tests', 'output', 'events', 'logs', 'usage', 'report'];

/** Away from a task's page, it holds the terminal alone. */
const { of } = defineProps<{ projectId: string; taskId?: string; of?: { task: Task; timeline: Timeline } }>();
const layout = useLayout();

const names = computed((): PanelTab[] => (of ? taskTabs : ['terminal']));
const tabs = computed(() =>
  names.value.map((value) => ({
    value,
    label: t(`panel.${value}`),
    count: value === 'output' ? of?.timeline.runs.value.length : undefined,
  })),
);
const lastTab = computed(() => names.value.find((name) => name === layout.panel.tab));
const shownTab = computed({
  get: () => (layout.panel.open ? (lastTab.value ?? (of && 'output')) : undefined),
  set: (chosen) => chosen && layout.showPanel(chosen),
});

function toggle(tab: PanelTab = shownTab.value ?? lastTab.value ?? 'terminal'): void {
  if (shownTab.value === tab) layout.panel.open = false;
  else layout.showPanel(tab);
}

useCommands(() => {
  const group = t('frame.groups.panel');
  return [
    { id: 'panel.toggle', group, title: t('frame.togglePanel'), keys: 'Mod+J', run: () => toggle() },
    { id: 'terminal.show', group, title: t('frame.showTerminal'), keys: 'Mod+`', run: () => toggle('terminal') },
    ...tabs.value.slice(1).map(({ value, label }) => ({
      id: `panel.${value}`,
      group,
      title: label,
      run: () => layout.showPanel(value),
    })),
  ];
});
</script>

<template>
  <section class="fill panel" :class="{ open: shownTab }" :aria-label="t('panel.label')">
    <UiTabs v-model="shownTab" :label="t('panel.label')" :tabs>
      <template #tools>
        <JobBar v-if="of" :task-id="of.task.id" :runs="of.timeline.runs.value" />
        <UiButton
          variant="quiet"
          :icon="shownTab ? ChevronDown : ChevronUp"
          :label="t(shownTab ? 'panel.collapse' : 'panel.expand')"
          @click="toggle()"
        />
      </template>
      <UiBoundary>
        <TerminalPanel v-if="shownTab === 'terminal'" :project-id :task-id="of?.task.id ?? taskId" />
        <UiResource v-else-if="of" :of="of.timeline.history">
          <OutputPanel v-if="shownTab === 'output'" :task-id="of.task.id" :runs="of.timeline.runs.value" />
          <ProblemsPanel v-else-if="shownTab === 'problems'" :task="of.task" />
          <TestsPanel v-else-if="shownTab === 'tests'" :task="of.task" />
          <LogsPanel v-else-if="shownTab === 'logs'" :task="of.task" />
          <TaskUsage v-else-if="shownTab === 'usage'" :task="of.task" />
          <ReportPanel v-else-if="shownTab === 'report'" :task="of.task" />
          <TimelinePanel v-else v-bind="of" />
        </UiResource>
      </UiBoundary>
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

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { t } from '../../locales';
import UiResource from '../../ui/UiResource.vue';
import ProjectBrief from '../brief/ProjectBrief.vue';
import ContextPanel from '../context/ContextPanel.vue';
import { useProjects } from '../projects/store';
import type { Pane } from './panes';
import PlanPane from './PlanPane.vue';
import RelatedFiles from './RelatedFiles.vue';
import RiskList from './RiskList.vue';

const { task } = defineProps<{ task: Task; pane: Exclude<Pane, 'changes'> }>();
const projects = useProjects();
const project = computed(() => projects.find(task.projectId));
</script>

<template>
  <aside class="fill" :aria-label="t(`pane.titles.${pane}`)">
    <div v-if="pane === 'brief'" class="scroll padded">
      <UiResource :of="projects.list"><ProjectBrief v-if="project" class="brief" :project /></UiResource>
    </div>
    <template v-else>
      <h2 class="row bar">{{ t(`pane.titles.${pane}`) }}</h2>
      <PlanPane v-if="pane === 'plan'" :task />
      <ContextPanel v-else-if="pane === 'context'" :task />
      <RelatedFiles v-else-if="pane === 'related'" :task />
      <RiskList v-else :task />
    </template>
  </aside>
</template>

<style scoped>
.bar {
  height: var(--strip-height);
}

.padded {
  padding: 0 16px 16px;
}

/* The brief brings its own heading, which here stands in for the pane's bar. */
.brief > :deep(:first-child) {
  min-height: var(--strip-height);
  margin-inline: -16px;
  padding: 3px 6px 3px 16px;
  border-bottom: 1px solid var(--border);
}
</style>

<script setup lang="ts">
import { matchesWords, standings } from '@shared/domain/task-board';
import { FolderOpen, SearchX } from '@lucide/vue';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTitleBar from '../../ui/UiTitleBar.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useCommands } from '../commands/registry';
import { useTasks } from '../tasks/store';
import FolderDrop from './FolderDrop.vue';
import OpeningError from './OpeningError.vue';
import ProjectButtons from './ProjectButtons.vue';
import ProjectRow from './ProjectRow.vue';
import RemovedProjects from './RemovedProjects.vue';
import { useProjects } from './store';

const [projects, tasks] = [useProjects(), useTasks()];
const field = useTemplateRef('field');
const list = useTemplateRef('list');
const text = ref('');
void projects.list.reload();

const shown = computed(() =>
  (projects.list.value ?? []).filter(({ name, path }) => matchesWords(text.value, name, path)),
);
const counts = computed(() => {
  const byProject = new Map<string, { all: number; waiting: number; running: number }>();
  for (const task of tasks.newestFirst) {
    const count = byProject.get(task.projectId) ?? { all: 0, waiting: 0, running: 0 };
    count.all++;
    count.waiting += Number(standings.waiting(task));
    count.running += Number(standings.running(task));
    byProject.set(task.projectId, count);
  }
  return byProject;
});

function toFirstRow(event: KeyboardEvent): void {
  if (event.isComposing) return;
  event.preventDefault();
  list.value?.querySelector('button')?.focus();
}

useCommands(() => [
  {
    id: 'projects.search',
    group: t('nav.projects'),
    title: t('projectList.search'),
    keys: 'Mod+F',
    run: () => field.value?.focus(),
  },
]);
</script>

<template>
  <FolderDrop>
    <UiTitleBar :title="t('nav.projects')">
      <input
        ref="field"
        v-model="text"
        type="search"
        class="input"
        spellcheck="false"
        :aria-label="t('projectList.search')"
        :placeholder="t('projectList.search')"
        @keydown.down="toFirstRow" />
      <template #actions><ProjectButtons /></template
    ></UiTitleBar>
    <div ref="list" class="fill rows">
      <OpeningError />
      <UiResource v-slot="{ value: all }" :of="projects.list">
        <UiEmpty
          v-if="all.length === 0"
          :icon="FolderOpen"
          :title="t('projects.none')"
          :hint="t('projects.noneHint')"
        />
        <UiEmpty v-else-if="shown.length === 0" :icon="SearchX" :title="t('projectList.noMatch')" />
        <UiVirtualList
          v-else
          v-slot="{ item }"
          :items="shown"
          :row-height="48"
          :key-of="({ id }) => id"
          :label="t('projectList.all')"
        >
          <ProjectRow :project="item" :counts="counts.get(item.id)" />
        </UiVirtualList>
      </UiResource>
      <RemovedProjects :text />
    </div>
  </FolderDrop>
</template>

<style scoped>
.rows {
  gap: 8px;
  padding: 8px;
}
</style>

<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { FileInput, Folder, Trash } from '@lucide/vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useProjects } from './store';

const LANGUAGES_SHOWN = 2;

defineProps<{ project: Project; counts?: { all: number; waiting: number; running: number } }>();
const projects = useProjects();
</script>

<template>
  <div class="row entry">
    <button class="row item grow" @click="projects.openOrExplain(project.path)">
      <Folder class="muted" />
      <span class="stack grow names">
        <span class="truncate medium">{{ project.name }}</span>
        <span class="truncate muted small" :title="project.path">{{ project.path }}</span>
      </span>
      <UiBadge v-if="counts?.waiting" tone="warning">{{ t('projectList.waiting', { count: counts.waiting }) }}</UiBadge>
      <UiBadge v-if="counts?.running" tone="accent">{{ t('projectList.running', { count: counts.running }) }}</UiBadge>
      <span class="truncate muted small column wide">
        {{
          project.facts.languages
            .slice(0, LANGUAGES_SHOWN)
            .map(({ name }) => name)
            .join(', ')
        }}
      </span>
      <span class="truncate muted small column wide">{{ t(`trust.levels.${project.trust}.label`) }}</span>
      <span class="truncate muted small column">{{ t('projectList.tasks', { count: counts?.all ?? 0 }) }}</span>
      <time class="muted small column" :datetime="project.openedAt">{{ formatAge(project.openedAt) }}</time>
    </button>
    <UiButton
      variant="quiet"
      :icon="FileInput"
      :label="t('projectList.importFor', { name: project.name })"
      needs="configure"
      @click="projects.dialog = { kind: 'import', projectId: project.id }"
    />
    <UiButton
      variant="quiet"
      :icon="Trash"
      :label="t('projectRemoval.action', { name: project.name })"
      needs="configure"
      @click="projects.dialog = { kind: 'remove', project }"
    />
  </div>
</template>

<style scoped>
.entry {
  gap: 2px;
  height: 100%;
}

.item {
  gap: 10px;
  height: 100%;
}

.names {
  gap: 0;
  line-height: 1.35;
}

.column {
  flex: none;
  width: 68px;
}

.wide {
  flex: 0 1 auto;
  width: 150px;
}

time {
  text-align: end;
}
</style>

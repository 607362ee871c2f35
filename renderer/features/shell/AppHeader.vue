<script setup lang="ts">
import { isRunning } from '@shared/domain/task-status';
import { Activity, Cpu, PanelLeft, Search } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import logo from '../../ui/logo.svg';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { showKeys } from '../commands/keys';
import { commands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import { onWindowFocus } from '../connection/polling';
import BranchChip from '../git/BranchChip.vue';
import { useModels } from '../models/store';
import { useProjects } from '../projects/store';
import { useFinder } from '../search/store';
import { boardAddress } from '../tasks/board';
import { useTasks } from '../tasks/store';
import IndexChip from './IndexChip.vue';
import { useLayout } from './layout';

const [finder, layout, models, projects] = [useFinder(), useLayout(), useModels(), useProjects()];
const [shortcuts, tasks] = [useShortcuts(), useTasks()];

const project = computed(() => projects.find(finder.where?.projectId ?? ''));
const model = computed(() => {
  const own = tasks.find(finder.where?.taskId ?? '')?.model;
  if (own) return own.scripted ? t('frame.demoModel') : own.name;
  const { active, profiles = [] } = models.overview.value ?? {};
  const preferred = profiles.find(({ name }) => name === project.value?.preferences?.profile);
  if (preferred && active?.source !== 'environment') return preferred.model;
  return models.isMissing ? t('frame.noModel') : active?.model;
});
const runningCount = computed(() => tasks.newestFirst.filter(({ status }) => isRunning(status)).length);
const paletteKeys = computed(
  () => commands.value.filter(({ id }) => id === 'window.palette').map(shortcuts.keysFor)[0],
);

// A model may have been added on the command line meanwhile.
onWindowFocus(models.overview.reload);
</script>

<template>
  <header class="header">
    <div class="row side">
      <img :src="logo" alt="" width="18" height="18" />
      <strong>ForgePilot</strong>
      <UiButton
        variant="quiet"
        :icon="PanelLeft"
        :label="shortcuts.hint(t('frame.toggleSidebar'), 'window.sidebar')"
        @click="layout.hidesSidebar = !layout.hidesSidebar"
      />
      <template v-if="project">
        <RouterLink class="row header-chip medium project" :to="`/projects/${project.id}`" :title="project.path">
          <span class="truncate">{{ project.name }}</span>
        </RouterLink>
        <UiBoundary :key="project.id" compact><BranchChip :project-id="project.id" /></UiBoundary>
      </template>
    </div>
    <button type="button" class="row muted small finder" @click="shortcuts.dialog = 'palette'">
      <Search /><span class="grow truncate">{{ t('palette.button') }}</span>
      <kbd v-if="paletteKeys">{{ showKeys(paletteKeys) }}</kbd>
    </button>
    <div class="row side end">
      <RouterLink v-if="model" class="row header-chip small" to="/models" :title="t('frame.model', { model })">
        <Cpu /><span class="truncate">{{ model }}</span>
      </RouterLink>
      <UiBoundary v-if="project" :key="project.id" compact><IndexChip :project-id="project.id" /></UiBoundary>
      <RouterLink class="row header-chip small fixed" :to="boardAddress(runningCount ? { status: 'running' } : {})">
        <UiSpinner v-if="runningCount" /><Activity v-else />{{ t('frame.running', { count: runningCount }) }}
      </RouterLink>
    </div>
  </header>
</template>

<style>
.header-chip {
  gap: 5px;
  height: 26px;
  padding: 0 7px;
  border-radius: var(--radius-md);
  color: var(--text-muted);
  white-space: nowrap;
}

.header-chip:hover {
  background: var(--hover);
  color: var(--text);
}
</style>

<style scoped>
.header {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr) clamp(180px, 21vw, 400px) minmax(0, 1fr);
  align-items: center;
  gap: 12px;
  height: 40px;
  padding: 0 8px 0 14px;
  border-bottom: 1px solid var(--border);
  background: var(--canvas);
}

.side {
  gap: 2px;
}

strong {
  margin-inline: 5px 6px;
  letter-spacing: -0.01em;
}

.project {
  color: var(--text);
}

.end {
  justify-content: flex-end;
}

.finder {
  height: 26px;
  padding: 0 4px 0 8px;
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
  background: var(--surface);
}

.finder:hover {
  border-color: var(--border-strong);
}
</style>

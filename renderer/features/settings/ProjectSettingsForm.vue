<script setup lang="ts">
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import type { ProjectSettings } from '@shared/domain/project-setting-table';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiResource from '../../ui/UiResource.vue';
import AccessGroup from '../access/AccessGroup.vue';
import SandboxChoice from '../access/SandboxChoice.vue';
import SavedRules from '../access/SavedRules.vue';
import ProjectChecks from '../checks/ProjectChecks.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import CustomPrompt from '../context/CustomPrompt.vue';
import LessonList from '../lessons/LessonList.vue';
import McpServers from '../mcp/McpServers.vue';
import InPlaceSetting from '../projects/InPlaceSetting.vue';
import SetupCommand from '../projects/SetupCommand.vue';
import { useProjects } from '../projects/store';
import EntryList from './EntryList.vue';
import ProjectBasics from './ProjectBasics.vue';

const { project } = defineProps<{ project: Project }>();
const projectId = project.id;
const { broker } = useConnection();
const projects = useProjects();
const saved = useFetched(() => broker.call('projectSettings.get', { projectId }));
const detected = computed(() => project.facts.checks.map(formatCommand).join(', ') || t('common.none'));

async function update(changes: Partial<ProjectSettings>): Promise<void> {
  saved.value = await broker.call('projectSettings.update', { projectId, changes });
  await projects.refresh(projectId);
}

function storeOf(name: 'checks' | 'ignoredPaths'): (change: (entries: string[]) => string[]) => Promise<void> {
  return async (change) => update({ [name]: change((await broker.call('projectSettings.get', { projectId }))[name]) });
}
</script>

<template>
  <UiResource v-slot="{ value: values }" :of="saved">
    <section class="stack" data-part="general">
      <h2>{{ t('projectSettings.parts.general') }}</h2>
      <ProjectBasics :values :update />
      <div class="group"><CustomPrompt :project /></div>
    </section>
    <section class="stack" data-part="commands">
      <h2>{{ t('projectSettings.parts.commands') }}</h2>
      <div class="group">
        <SetupCommand :project />
        <EntryList
          :label="t('projectSettings.names.checks')"
          :hint="t('projectSettings.hints.checks', { detected })"
          :entries="values.checks"
          :store="storeOf('checks')"
        />
      </div>
    </section>
    <UiBoundary><ProjectChecks :project /></UiBoundary>
    <section class="stack" data-part="isolation">
      <h2>{{ t('projectSettings.parts.isolation') }}</h2>
      <div class="group"><InPlaceSetting :project /></div>
    </section>
    <SandboxChoice :project />
    <AccessGroup :project name="paths" data-part="paths">
      <EntryList
        :label="t('projectSettings.names.ignoredPaths')"
        :hint="t('projectSettings.hints.ignoredPaths')"
        :entries="values.ignoredPaths"
        :store="storeOf('ignoredPaths')"
      />
    </AccessGroup>
    <AccessGroup :project name="network" data-part="network" />
    <AccessGroup :project name="secrets" data-part="secrets" />
    <SavedRules :project data-part="rules" />
    <section class="stack" data-part="mcp">
      <h2>{{ t('projectSettings.parts.mcp') }}</h2>
      <UiBoundary><McpServers :project-id /></UiBoundary>
    </section>
    <div data-part="lessons">
      <UiBoundary><LessonList :project /></UiBoundary>
    </div>
  </UiResource>
</template>

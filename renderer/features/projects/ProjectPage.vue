<script setup lang="ts">
import { KeyRound, Shield } from '@lucide/vue';
import { computed, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import ProjectBrief from '../brief/ProjectBrief.vue';
import ProjectChecks from '../checks/ProjectChecks.vue';
import { useFetched } from '../connection/fetched';
import CustomPrompt from '../context/CustomPrompt.vue';
import GroupList from '../groups/GroupList.vue';
import LandTogetherButton from '../landing/LandTogetherButton.vue';
import LessonList from '../lessons/LessonList.vue';
import NewTaskForm from '../tasks/NewTaskForm.vue';
import InPlaceSetting from './InPlaceSetting.vue';
import ProjectFacts from './ProjectFacts.vue';
import SetupCommand from './SetupCommand.vue';
import { useProjects } from './store';

const { projectId } = defineProps<{ projectId: string }>();
const projects = useProjects();
const router = useRouter();
const loaded = useFetched(() => projects.refresh(projectId));
const project = computed(() => projects.find(projectId));
// Asking starts the indexing, so that it is done by the first search or task. The index page tells of a failure.
useFetched((broker) => broker.call('index.status', { projectId }));

watch(
  () => loaded.value,
  (first) => first?.trustChosenAt === null && projects.askTrust(first),
  { once: true },
);
</script>

<template>
  <UiResource :of="loaded">
    <UiPage v-if="project" :title="project.name">
      <template #description>
        <p class="muted code verbatim">{{ project.path }}</p>
      </template>
      <template #actions>
        <LandTogetherButton :project-id />
        <UiButton :icon="Shield" @click="projects.askTrust(project)">
          {{ t('trust.current', { level: t(`trust.levels.${project.trust}.label`) }) }}
        </UiButton>
        <UiButton :icon="KeyRound" @click="router.push(`/access/${projectId}`)">{{ t('access.title') }}</UiButton>
      </template>
      <NewTaskForm :project />
      <GroupList :key="project.id" :project-id />
      <section class="stack">
        <h2>{{ t('projects.about') }}</h2>
        <ProjectFacts :facts="project.facts" />
        <SetupCommand :key="project.id" :project />
        <InPlaceSetting :project />
        <CustomPrompt :key="project.id" :project />
      </section>
      <ProjectBrief :key="project.id" :project />
      <ProjectChecks :key="project.id" :project />
      <LessonList :key="project.id" :project />
    </UiPage>
  </UiResource>
</template>

<script setup lang="ts">
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useProjects } from '../projects/store';
import AccessList from './AccessList.vue';
import SandboxChoice from './SandboxChoice.vue';
import SavedRules from './SavedRules.vue';

const { projectId } = defineProps<{ projectId: string }>();
const projects = useProjects();
const loaded = useFetched(() => projects.refresh(projectId));
const project = computed(() => projects.find(projectId));

const sections = [
  { title: 'network', lists: ['allowedDomains', 'deniedDomains'] },
  { title: 'paths', lists: ['readablePaths', 'writablePaths', 'forbiddenPaths'] },
  { title: 'secrets', lists: ['sensitivePaths', 'grantedFiles', 'grantedVariables'] },
] as const;
</script>

<template>
  <UiResource :of="loaded">
    <UiPage v-if="project" :title="t('access.title')">
      <template #description>
        <p class="muted">
          <RouterLink class="link medium" :to="`/projects/${projectId}`">{{ project.name }}</RouterLink>
          · {{ t('access.description') }}
        </p>
      </template>
      <SandboxChoice :project />
      <SavedRules :project />
      <section v-for="{ title, lists } in sections" :key="title" class="stack">
        <div class="stack tight">
          <h2>{{ t(`access.sections.${title}.title`) }}</h2>
          <p class="muted small">{{ t(`access.sections.${title}.hint`) }}</p>
        </div>
        <div class="group"><AccessList v-for="name in lists" :key="name" :project :name /></div>
      </section>
    </UiPage>
  </UiResource>
</template>

<script setup lang="ts">
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useProjects } from '../projects/store';
import AccessGroup from './AccessGroup.vue';
import SandboxChoice from './SandboxChoice.vue';
import SavedRules from './SavedRules.vue';

const { projectId } = defineProps<{ projectId: string }>();
const projects = useProjects();
const loaded = useFetched(() => projects.refresh(projectId));
const project = computed(() => projects.find(projectId));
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
      <AccessGroup v-for="name in ['network', 'paths', 'secrets'] as const" :key="name" :project :name />
    </UiPage>
  </UiResource>
</template>

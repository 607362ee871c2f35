<script setup lang="ts">
import { FileInput, FolderOpen, FolderPlus } from '@lucide/vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useProjects } from './store';

/** `plain` is for a page whose first step is another. */
defineProps<{ plain?: boolean }>();
const projects = useProjects();
</script>

<template>
  <UiButton variant="quiet" :icon="FileInput" needs="configure" @click="projects.dialog = { kind: 'import' }">
    {{ t('projectList.import') }}
  </UiButton>
  <UiButton :icon="FolderPlus" needs="edit" @click="projects.dialog = { kind: 'create' }">{{
    t('newWorkspace.action')
  }}</UiButton>
  <UiButton
    :variant="plain ? 'plain' : 'primary'"
    :icon="FolderOpen"
    :busy="projects.opening.busy"
    @click="projects.chooseFolder"
  >
    {{ t('projects.open') }}
  </UiButton>
</template>

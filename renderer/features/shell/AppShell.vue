<script setup lang="ts">
import { onUnmounted } from 'vue';
import { RouterView, useRoute } from 'vue-router';
import { startClock } from '../../locales/format';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiSplit from '../../ui/UiSplit.vue';
import FolderPicker from '../projects/FolderPicker.vue';
import { useProjects } from '../projects/store';
import TrustDialog from '../projects/TrustDialog.vue';
import AppSidebar from './AppSidebar.vue';

const route = useRoute();
const projects = useProjects();
onUnmounted(startClock());
</script>

<template>
  <UiSplit class="shell" name="sidebar" :initial="17" :min="10" :max="35">
    <template #first><AppSidebar /></template>
    <template #second>
      <main class="fill">
        <!-- The key gives each task and project a page, and so drafts and errors, of its own. -->
        <UiBoundary :key="route.path"><RouterView /></UiBoundary>
      </main>
    </template>
  </UiSplit>
  <FolderPicker v-if="projects.isPicking" />
  <TrustDialog
    v-if="projects.trustQuestion"
    :key="projects.trustQuestion.project.id"
    :project="projects.trustQuestion.project"
    :to-edit="projects.trustQuestion.toEdit"
    @close="projects.trustQuestion?.close()"
  />
</template>

<style>
.shell > .splitpanes__pane:first-child {
  min-width: 196px;
}
</style>

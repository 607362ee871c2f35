<script setup lang="ts">
import { onUnmounted, useTemplateRef } from 'vue';
import { RouterView, useRoute } from 'vue-router';
import { t } from '../../locales';
import { startClock } from '../../locales/format';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiSplit from '../../ui/UiSplit.vue';
import FolderPicker from '../projects/FolderPicker.vue';
import { useProjects } from '../projects/store';
import TrustDialog from '../projects/TrustDialog.vue';
import TaskNotifier from '../tasks/TaskNotifier.vue';
import AppSidebar from './AppSidebar.vue';

const route = useRoute();
const projects = useProjects();
const main = useTemplateRef('main');
onUnmounted(startClock());
</script>

<template>
  <UiButton class="skip-sidebar" @click="main?.focus()">{{ t('nav.skip') }}</UiButton>
  <UiSplit class="shell" name="sidebar" :initial="17" :min="10" :max="35">
    <template #first><AppSidebar /></template>
    <template #second>
      <main ref="main" class="fill" tabindex="-1">
        <!-- The key gives each task and project a page, and so drafts and errors, of its own. -->
        <UiBoundary :key="route.path"><RouterView /></UiBoundary>
      </main>
    </template>
  </UiSplit>
  <TaskNotifier />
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
.skip-sidebar {
  position: fixed;
  top: 8px;
  left: 8px;
  z-index: 15;
}

.skip-sidebar:not(:focus) {
  translate: 0 -200%;
}

main:focus-visible {
  outline-offset: -2px;
}

.shell > .splitpanes__pane:first-child {
  min-width: 196px;
}
</style>

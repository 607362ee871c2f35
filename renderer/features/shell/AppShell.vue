<script setup lang="ts">
import { onUnmounted, useTemplateRef } from 'vue';
import { RouterView, useRoute } from 'vue-router';
import { t } from '../../locales';
import { startClock } from '../../locales/format';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiLater from '../../ui/UiLater.vue';
import UiSplit from '../../ui/UiSplit.vue';
import FolderPicker from '../projects/FolderPicker.vue';
import ProjectDialogs from '../projects/ProjectDialogs.vue';
import { useProjects } from '../projects/store';
import TrustDialog from '../projects/TrustDialog.vue';
import TaskNotifier from '../tasks/TaskNotifier.vue';
import CommandHost from '../commands/CommandHost.vue';
import { useFinder } from '../search/store';
import AppHeader from './AppHeader.vue';
import AppSidebar from './AppSidebar.vue';
import { useLayout } from './layout';
import ProjectTabs from './ProjectTabs.vue';
import { useRestoring } from './restoring';
import { useWindowCommands } from './window-commands';

const route = useRoute();
const [finder, layout, projects] = [useFinder(), useLayout(), useProjects()];
const main = useTemplateRef('main');
onUnmounted(startClock());
useWindowCommands();
useRestoring();
</script>

<template>
  <UiButton class="skip-sidebar" @click="main?.focus()">{{ t('nav.skip') }}</UiButton>
  <UiBoundary compact><AppHeader /></UiBoundary>
  <UiSplit
    class="shell"
    name="sidebar"
    :initial="15"
    :min="10"
    :max="35"
    :hidden-pane="layout.hidesSidebar ? 'first' : undefined"
  >
    <template #first><AppSidebar /></template>
    <template #second>
      <UiBoundary compact><ProjectTabs v-if="finder.where" :where="finder.where" /></UiBoundary>
      <main ref="main" class="fill" tabindex="-1">
        <UiLoading v-if="layout.isRestoring" />
        <!-- The key gives each task and project a page, and so drafts and errors, of its own. -->
        <UiBoundary v-else :key="route.path"
          ><UiLater><RouterView /></UiLater
        ></UiBoundary>
      </main>
    </template>
  </UiSplit>
  <UiBoundary compact><CommandHost /></UiBoundary>
  <UiBoundary compact><TaskNotifier /></UiBoundary>
  <UiBoundary compact><ProjectDialogs /></UiBoundary>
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

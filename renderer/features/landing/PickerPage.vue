<script setup lang="ts">
import { t } from '../../locales';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { useTasks } from '../tasks/store';
import LandingList from './LandingList.vue';
import TaskPicker from './TaskPicker.vue';

defineProps<{ projectId: string }>();
const tasks = useTasks();
</script>

<template>
  <UiPage :title="t('landing.title')" :description="t('landing.description')">
    <section class="stack">
      <h2>{{ t('landing.picker.title') }}</h2>
      <UiResource :of="tasks.listing"><TaskPicker :project-id /></UiResource>
    </section>
    <LandingList :project-id />
  </UiPage>
</template>

<script setup lang="ts">
import { matchesWords } from '@shared/domain/task-board';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import { useFetched } from '../connection/fetched';
import { useProjects } from './store';

const { text } = defineProps<{ text: string }>();
const projects = useProjects();
const removed = useFetched(
  (broker) => broker.call('projects.listRemoved', {}),
  () => projects.list.value,
);
const shown = computed(() => removed.value?.filter(({ name, path }) => matchesWords(text, name, path)) ?? []);
</script>

<template>
  <UiError v-if="removed.error" :error="removed.error" />
  <UiDisclosure v-else-if="shown.length" class="fixed">
    <template #summary>
      <span class="muted">{{ t('projectList.removed') }} · {{ shown.length }}</span>
    </template>
    <ul class="stack tight list" :aria-label="t('projectList.removed')">
      <li v-for="project in shown" :key="project.id" class="row">
        <span class="truncate medium">{{ project.name }}</span>
        <span class="truncate muted small grow" :title="project.path">{{ project.path }}</span>
        <UiButton @click="projects.openOrExplain(project.path)">{{ t('projectList.restore') }}</UiButton>
        <UiButton needs="configure" @click="projects.dialog = { kind: 'remove', project, isUnlisted: true }">
          {{ t('projectList.deleteData') }}
        </UiButton>
      </li>
    </ul>
  </UiDisclosure>
</template>

<style scoped>
.list {
  max-height: 30vh;
  overflow: auto;
}
</style>

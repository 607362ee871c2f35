<script setup lang="ts">
import { computed } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import UiResource from '../../ui/UiResource.vue';
import { useTasks } from '../tasks/store';
import CodeWorkspace from './CodeWorkspace.vue';
import { useFileDrafts } from './drafts';

const { projectId } = defineProps<{ projectId: string }>();
const [route, tasks, drafts] = [useRoute(), useTasks(), useFileDrafts()];

function hintFor(taskId: string | undefined, ...parts: string[]): string | undefined {
  const count = drafts.pathsIn({ projectId, taskId }).length;
  return [...parts, ...(count > 0 ? [t('editor.unsavedFiles', { count })] : [])].join(' · ') || undefined;
}

/** A task whose worktree is gone stays for as long as it has drafts, which then lie over the user's own files. */
const sources = computed(() => [
  { value: projectId, label: t('search.ownFiles'), hint: hintFor(undefined) },
  ...tasks.newestFirst
    .filter((task) => task.projectId === projectId)
    .filter(({ id: taskId, worktree }) => worktree !== null || drafts.pathsIn({ projectId, taskId }).length > 0)
    .map(({ id, title, status, worktree }) => ({
      value: id,
      label: worktree === null ? t('tree.formerTask', { title }) : title,
      hint: hintFor(id, t(`statuses.${status}`)),
    })),
]);
const taskId = computed(() => sources.value.slice(1).find(({ value }) => value === route.query.task)?.value);
</script>

<template>
  <UiResource :of="tasks.listing"
    ><CodeWorkspace :key="taskId ?? projectId" :project-id :task-id :sources
  /></UiResource>
</template>

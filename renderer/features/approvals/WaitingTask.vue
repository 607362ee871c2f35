<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import ConversationEntry from '../conversation/ConversationEntry.vue';
import type { EntryBody } from '../conversation/entries';
import ResumeButton from '../conversation/ResumeButton.vue';
import { useProjects } from '../projects/store';
import TaskError from '../tasks/TaskError.vue';
import ReadyChange from './ReadyChange.vue';

const { task } = defineProps<{ task: Task }>();
const projects = useProjects();

/** The entry that ends the task's conversation, without fetching that conversation. */
const entry = computed((): EntryBody | null => {
  const { waitingFor, plan } = task;
  switch (waitingFor?.kind) {
    case 'plan':
      return plan && { kind: 'plan', plan };
    case 'tool':
      return { kind: 'approval', request: waitingFor };
    case 'answers':
      return { ...waitingFor, kind: 'questions' };
    case 'limit':
      return waitingFor;
    default:
      return null;
  }
});
</script>

<template>
  <article class="stack" :aria-label="task.title">
    <header class="row">
      <h2 class="truncate">
        <RouterLink class="link" :to="`/tasks/${task.id}`">{{ task.title }}</RouterLink>
      </h2>
      <span class="muted small truncate grow" :title="task.projectPath">{{ projects.find(task.projectId)?.name }}</span>
      <time class="muted small fixed" :datetime="task.updatedAt">{{ formatAge(task.updatedAt) }}</time>
    </header>
    <!-- The key keeps a tick or a scope that was chosen for one request from the next. -->
    <ConversationEntry
      v-if="entry"
      :key="task.sequence"
      :task
      :entry="{ ...entry, sequence: task.sequence }"
      is-latest-stop
      :is-set-aside="false"
    />
    <ReadyChange v-else-if="task.waitingFor" :task />
    <TaskError v-else-if="task.error" :error="task.error" :project-id="task.projectId"
      ><ResumeButton :task
    /></TaskError>
    <div v-else class="row">{{ t(`statuses.${task.status}`) }}<ResumeButton :task /></div>
  </article>
</template>

<style scoped>
h2 {
  max-width: 70%;
}
</style>

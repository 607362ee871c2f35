<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { currentStep, diffSize } from '@shared/domain/task-board';
import { isRunning } from '@shared/domain/task-status';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { translate } from '../../locales/received';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import LineCounts from '../changes/LineCounts.vue';
import { useProjects } from '../projects/store';
import { boardAddress, type BoardQuery } from '../tasks/board';
import TaskIcon from '../tasks/TaskIcon.vue';
import HomeSection from './HomeSection.vue';

/** `all` finds the same tasks on the board, and with a project, the rows do not name it. */
const { tasks, most = 5 } = defineProps<{ tasks: Task[]; title: string; all: BoardQuery; most?: number }>();
const projects = useProjects();
const shown = computed(() => tasks.slice(0, most).map((task) => ({ task, size: diffSize(task) })));

function stateOf(task: Task): string {
  const step = isRunning(task.status) && currentStep(task);
  if (step) return `${t(`statuses.${task.status}`)} ${step.step}/${step.of}`;
  if (task.status === 'completed' && task.applied?.length) return t('homePage.applied');
  return t(task.status === 'completed' && task.commit ? 'homePage.committed' : `statuses.${task.status}`);
}
</script>

<template>
  <HomeSection :title :all="boardAddress(all)" :total="tasks.length" :shown="most">
    <div class="group home-list">
      <UiVirtualList
        v-slot="{ item: { task, size } }"
        :items="shown"
        :row-height="32"
        :key-of="({ task }) => task.id"
        :label="title"
      >
        <RouterLink class="row item" :to="`/tasks/${task.id}`" :title="translate(task.error?.message) || task.title">
          <TaskIcon :task />
          <span class="truncate medium">{{ task.title }}</span>
          <span class="truncate muted small project" :class="{ named: !all.project }">
            {{ all.project ? '' : projects.find(task.projectId)?.name }}
          </span>
          <LineCounts v-if="size.files" :additions="size.additions" :deletions="size.deletions" />
          <span class="muted small fixed state">{{ stateOf(task) }}</span>
          <time class="muted small" :datetime="task.updatedAt">{{ formatAge(task.updatedAt) }}</time>
        </RouterLink>
      </UiVirtualList>
    </div>
    <slot />
  </HomeSection>
</template>

<style scoped>
.project {
  flex: 1 0 0;
}

.named {
  flex-basis: 70px;
}

.state {
  min-width: 92px;
  text-align: end;
}
</style>

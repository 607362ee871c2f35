<script setup lang="ts">
import { Folder, FolderOpen, Plus, SquarePen } from '@lucide/vue';
import { waitsForUser } from '@shared/domain/approvals';
import { computed } from 'vue';
import { RouterLink, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useProjects } from '../projects/store';
import { useFinder } from '../search/store';
import { useTasks } from '../tasks/store';
import TaskIcon from '../tasks/TaskIcon.vue';
import { setUpScreens, workScreens } from './screens';

const router = useRouter();
const finder = useFinder();
const projects = useProjects();
const tasks = useTasks();

const projectId = computed(() => finder.where?.projectId);
const shown = computed(() =>
  tasks.newestFirst.filter((task) => !projectId.value || task.projectId === projectId.value),
);
const waitingCount = computed(() => tasks.newestFirst.filter(waitsForUser).length);
</script>

<template>
  <nav class="fill sidebar" :aria-label="t('nav.label')">
    <RouterLink v-for="{ name, path, icon, title } in workScreens" :key="name" class="row item fixed" :to="path">
      <component :is="icon" class="muted" /><span class="grow">{{ title() }}</span>
      <UiBadge v-if="name === 'approvals' && waitingCount" tone="warning" :title="t('frame.waiting')">{{
        waitingCount
      }}</UiBadge>
    </RouterLink>

    <div class="row heading">
      <h2 class="caption grow">{{ t('frame.recentProjects') }}</h2>
      <UiButton variant="quiet" :icon="Plus" :label="t('projects.open')" @click="projects.chooseFolder" />
    </div>
    <div class="projects">
      <UiResource v-slot="{ value: items }" :of="projects.list">
        <p v-if="items.length === 0" class="muted small none">{{ t('projects.none') }}</p>
        <UiVirtualList
          v-else
          v-slot="{ item }"
          :items
          :row-height="29"
          :key-of="({ id }) => id"
          :label="t('nav.projects')"
        >
          <RouterLink class="row item" :to="`/projects/${item.id}`" :title="item.path">
            <component
              :is="item.id === projectId ? FolderOpen : Folder"
              :class="item.id === projectId ? 'link' : 'muted'"
            />
            <span class="truncate" :class="{ medium: item.id === projectId }">{{ item.name }}</span>
          </RouterLink>
        </UiVirtualList>
      </UiResource>
    </div>

    <div class="row heading">
      <h2 class="caption grow">{{ t(projectId ? 'frame.projectTasks' : 'nav.allTasks') }}</h2>
      <UiButton
        v-if="projectId"
        variant="quiet"
        :icon="SquarePen"
        :label="t('tasks.new')"
        @click="router.push(`/projects/${projectId}`)"
      />
    </div>
    <div class="fill">
      <UiResource :of="tasks.listing">
        <p v-if="shown.length === 0" class="muted small none">{{ t('tasks.none') }}</p>
        <UiVirtualList
          v-else
          v-slot="{ item: task }"
          :items="shown"
          :row-height="47"
          :key-of="({ id }) => id"
          :label="t('nav.tasks')"
        >
          <RouterLink class="item task" :to="`/tasks/${task.id}`" :title="task.title">
            <TaskIcon :task />
            <span class="truncate">{{ task.title }}</span>
            <span class="truncate muted small">{{ t(`statuses.${task.status}`) }}</span>
          </RouterLink>
        </UiVirtualList>
      </UiResource>
    </div>

    <RouterLink v-for="{ name, path, icon, title } in setUpScreens" :key="name" class="row item fixed" :to="path">
      <component :is="icon" class="muted" />{{ title() }}
    </RouterLink>
  </nav>
</template>

<style scoped>
.sidebar {
  gap: 1px;
  padding: 8px;
  background: var(--canvas);
}

.heading {
  flex: none;
  height: var(--control-height);
  margin-top: 10px;
  padding-left: 8px;
}

.projects {
  display: flex;
  flex: none;
  flex-direction: column;
  max-height: 19vh;
}

.projects > .scroll {
  flex: auto;
}

.none {
  padding: 4px 8px;
}

.task {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-content: center;
  align-items: center;
  column-gap: 8px;
  height: 46px;
  line-height: 1.35;
}

.task > :last-child {
  grid-column: 2;
}
</style>

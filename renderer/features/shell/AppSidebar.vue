<script setup lang="ts">
import {
  Cpu,
  FlaskConical,
  Folder,
  FolderOpen,
  House,
  Inbox,
  Plus,
  ScrollText,
  Settings,
  SquarePen,
} from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink, useRouter } from 'vue-router';
import { t } from '../../locales';
import logo from '../../ui/logo.svg';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useModels } from '../models/store';
import { useProjects } from '../projects/store';
import CodeLinks from '../search/CodeLinks.vue';
import { useFinder } from '../search/store';
import { useTasks } from '../tasks/store';
import { waitsForUser } from '../tasks/task-state';
import TaskIcon from '../tasks/TaskIcon.vue';

const router = useRouter();
const finder = useFinder();
const models = useModels();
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
    <div class="row brand"><img :src="logo" alt="" width="20" height="20" /><strong>ForgePilot</strong></div>
    <RouterLink class="row item fixed" to="/"><House class="muted" />{{ t('nav.home') }}</RouterLink>
    <RouterLink class="row item fixed" to="/approvals">
      <Inbox class="muted" /><span class="grow">{{ t('centre.title') }}</span>
      <UiBadge v-if="waitingCount" tone="warning" :title="t('home.waiting')">{{ waitingCount }}</UiBadge>
    </RouterLink>

    <div class="row heading">
      <h2 class="caption grow">{{ t('nav.projects') }}</h2>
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

    <CodeLinks v-if="finder.where" :where="finder.where" />

    <div class="row heading">
      <h2 class="caption grow">{{ t(projectId ? 'nav.tasks' : 'nav.allTasks') }}</h2>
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

    <RouterLink class="row item fixed" to="/audit"><ScrollText class="muted" />{{ t('audit.title') }}</RouterLink>
    <RouterLink class="row item fixed" to="/evaluation"
      ><FlaskConical class="muted" />{{ t('evaluation.title') }}</RouterLink
    >
    <RouterLink class="row item fixed" to="/models">
      <Cpu class="muted" /><span class="fixed">{{ t('nav.models') }}</span>
      <span class="truncate grow muted small model">
        {{ models.isMissing ? t('models.notSetUp') : models.overview.value?.active?.model }}
      </span>
    </RouterLink>
    <RouterLink class="row item fixed" to="/settings"><Settings class="muted" />{{ t('nav.settings') }}</RouterLink>
  </nav>
</template>

<style scoped>
.sidebar {
  gap: 1px;
  padding: 0 8px 8px;
  background: var(--canvas);
}

.brand {
  flex: none;
  gap: 7px;
  height: var(--bar-height);
  padding-left: 5px;
  letter-spacing: -0.01em;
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
  max-height: 25vh;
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

.model {
  text-align: end;
}
</style>

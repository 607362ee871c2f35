<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { standings } from '@shared/domain/task-board';
import { computed } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import LandingOffers from '../landing/LandingOffers.vue';
import { useTasks } from '../tasks/store';
import HomeSection from './HomeSection.vue';
import HomeTasks from './HomeTasks.vue';

const tasks = useTasks();

/** Each task is in one section only. */
function sectionOf(task: Task): 'waiting' | 'running' | 'failed' | 'patches' | 'others' {
  const standing = (['waiting', 'running', 'failed'] as const).find((name) => standings[name](task));
  return standing ?? (task.changes.length > 0 ? 'patches' : 'others');
}

const sections = computed(() => {
  const found: Record<ReturnType<typeof sectionOf>, Task[]> = {
    waiting: [],
    running: [],
    failed: [],
    patches: [],
    others: [],
  };
  for (const task of tasks.newestFirst) found[sectionOf(task)].push(task);
  return { ...found, patches: found.patches.sort((one, other) => (one.updatedAt < other.updatedAt ? 1 : -1)) };
});
</script>

<template>
  <UiResource :of="tasks.listing">
    <HomeSection v-if="tasks.newestFirst.length === 0" :title="t('home.recentTasks')">
      <div class="group"><UiEmpty :title="t('tasks.none')" :hint="t('tasks.noneHint')" /></div>
    </HomeSection>
    <template v-else>
      <HomeTasks
        v-if="sections.waiting.length"
        :tasks="sections.waiting"
        :title="t('home.waiting')"
        :all="{ status: 'waiting' }"
        :most="8"
      >
        <LandingOffers />
      </HomeTasks>
      <HomeSection v-else :title="t('home.waiting')">
        <div class="group"><UiEmpty :title="t('homePage.quiet')" /></div>
      </HomeSection>
      <template v-for="status in ['running', 'failed'] as const" :key="status">
        <HomeTasks
          v-if="sections[status].length"
          :tasks="sections[status]"
          :title="t(`homePage.${status}`)"
          :all="{ status }"
        />
      </template>
      <HomeTasks
        v-if="sections.patches.length"
        :tasks="sections.patches.slice(0, 5)"
        :title="t('homePage.patches')"
        :all="{}"
      />
      <HomeTasks
        v-if="sections.others.length"
        :tasks="sections.others.slice(0, 5)"
        :title="t('home.recentTasks')"
        :all="{}"
      />
    </template>
  </UiResource>
</template>

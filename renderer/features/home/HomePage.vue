<script setup lang="ts">
import { Folder, FolderOpen, Play } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import LandingOffers from '../landing/LandingOffers.vue';
import { useModels } from '../models/store';
import { useProjects } from '../projects/store';
import { useTasks } from '../tasks/store';
import { waitsForUser } from '../tasks/task-state';
import HomeTasks from './HomeTasks.vue';
import HomeWelcome from './HomeWelcome.vue';

const models = useModels();
const projects = useProjects();
const tasks = useTasks();
const demo = useAction();

const waiting = computed(() => tasks.newestFirst.filter(waitsForUser));
const others = computed(() => tasks.newestFirst.filter((task) => !waitsForUser(task)));
</script>

<template>
  <UiPage :title="t('nav.home')" :description="t('home.description')">
    <template #actions>
      <UiButton
        v-if="models.overview.value?.active"
        variant="quiet"
        :icon="Play"
        :busy="demo.busy"
        @click="demo.run(tasks.startDemo)"
      >
        {{ t('demo.run') }}
      </UiButton>
      <UiButton
        :variant="models.isMissing ? 'plain' : 'primary'"
        :icon="FolderOpen"
        :busy="projects.opening.busy"
        @click="projects.chooseFolder"
      >
        {{ t('projects.open') }}
      </UiButton>
    </template>

    <UiError v-if="projects.opening.error" :error="projects.opening.error">
      <UiButton @click="projects.opening.error = null">{{ t('common.dismiss') }}</UiButton>
    </UiError>
    <UiError v-if="demo.error" :error="demo.error" />
    <HomeWelcome v-if="models.isMissing" :demo-busy="demo.busy" @demo="demo.run(tasks.startDemo)" />

    <section v-if="waiting.length" class="stack">
      <h2>{{ t('home.waiting') }}</h2>
      <HomeTasks :tasks="waiting" :label="t('home.waiting')" />
      <LandingOffers />
    </section>

    <section class="stack">
      <h2>{{ t('home.recentProjects') }}</h2>
      <UiResource v-slot="{ value: items }" :of="projects.list">
        <div class="group home-list">
          <UiEmpty v-if="items.length === 0" :title="t('projects.none')" :hint="t('projects.noneHint')" />
          <UiVirtualList
            v-else
            v-slot="{ item }"
            :items
            :row-height="34"
            :key-of="({ id }) => id"
            :label="t('home.recentProjects')"
          >
            <button class="row item" @click="projects.openOrExplain(item.path)">
              <Folder class="muted" />
              <span class="truncate medium">{{ item.name }}</span>
              <span class="truncate muted small grow" :title="item.path">{{ item.path }}</span>
              <span class="muted small fixed">{{ t(`trust.levels.${item.trust}.label`) }}</span>
              <time class="muted small" :datetime="item.openedAt">{{ formatAge(item.openedAt) }}</time>
            </button>
          </UiVirtualList>
        </div>
      </UiResource>
    </section>

    <section v-if="others.length || !waiting.length" class="stack">
      <h2>{{ t('home.recentTasks') }}</h2>
      <UiResource :of="tasks.listing">
        <HomeTasks v-if="others.length" :tasks="others" :label="t('home.recentTasks')" />
        <div v-else class="group"><UiEmpty :title="t('tasks.none')" :hint="t('tasks.noneHint')" /></div>
      </UiResource>
    </section>
  </UiPage>
</template>

<style>
.home-list {
  padding: 4px;

  & .scroll {
    max-height: 255px;
  }

  & .item {
    height: 100%;
    padding-inline: 10px;
  }

  & time {
    flex: none;
    width: 64px;
    text-align: end;
  }
}
</style>

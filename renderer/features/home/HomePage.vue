<script setup lang="ts">
import { Play } from '@lucide/vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiPage from '../../ui/UiPage.vue';
import { useCommands } from '../commands/registry';
import McpHealth from '../mcp/McpHealth.vue';
import { useModels } from '../models/store';
import FolderDrop from '../projects/FolderDrop.vue';
import OpeningError from '../projects/OpeningError.vue';
import ProjectButtons from '../projects/ProjectButtons.vue';
import { useTasks } from '../tasks/store';
import HomeActivity from './HomeActivity.vue';
import HomeSection from './HomeSection.vue';
import HomeWelcome from './HomeWelcome.vue';
import IndexHealth from './IndexHealth.vue';
import ModelHealth from './ModelHealth.vue';
import RecentProjects from './RecentProjects.vue';

const [models, tasks, demo] = [useModels(), useTasks(), useAction()];
const runDemo = (): Promise<boolean> => demo.run(tasks.startDemo);
useCommands(() => [{ id: 'home.demo', needs: 'edit', group: t('nav.home'), title: t('demo.run'), run: runDemo }]);
</script>

<template>
  <FolderDrop>
    <UiPage wide :title="t('nav.home')" :description="t('home.description')">
      <template #actions>
        <UiButton
          v-if="models.overview.value?.active"
          variant="quiet"
          :icon="Play"
          :busy="demo.busy"
          needs="edit"
          @click="runDemo"
        >
          {{ t('demo.run') }}
        </UiButton>
        <ProjectButtons :plain="models.isMissing" />
      </template>

      <OpeningError />
      <UiError v-if="demo.error" :error="demo.error" />
      <HomeWelcome v-if="models.isMissing" :demo-busy="demo.busy" @demo="runDemo" />

      <div class="two-columns">
        <div class="stack">
          <UiBoundary><HomeActivity /></UiBoundary>
        </div>
        <div class="stack">
          <RecentProjects />
          <HomeSection :title="t('homePage.health')">
            <div class="group health">
              <div class="stack part">
                <UiBoundary><ModelHealth /></UiBoundary>
              </div>
              <div class="stack part">
                <h3 class="caption">{{ t('mcp.title') }}</h3>
                <UiBoundary><McpHealth /></UiBoundary>
              </div>
              <div class="stack part">
                <UiBoundary><IndexHealth /></UiBoundary>
              </div>
            </div>
          </HomeSection>
        </div>
      </div>
    </UiPage>
  </FolderDrop>
</template>

<style scoped>
.part {
  gap: 4px;
  padding: 10px 12px;
}
</style>

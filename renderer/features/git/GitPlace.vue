<script setup lang="ts">
import { GitBranch } from '@lucide/vue';
import { computed, watch } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { useCommands } from '../commands/registry';
import BranchesTab from './BranchesTab.vue';
import ChangesTab from './ChangesTab.vue';
import { provideDesk, tabs } from './desk';
import GitDialogs from './GitDialogs.vue';
import GitNotices from './GitNotices.vue';
import GitTools from './GitTools.vue';
import HistoryTab from './HistoryTab.vue';
import KeptTab from './KeptTab.vue';
import RemotesTab from './RemotesTab.vue';
import WorktreesTab from './WorktreesTab.vue';

const { projectId } = defineProps<{ projectId: string }>();
const desk = provideDesk(projectId);
const { status, tab, isWritable } = desk;
const route = useRoute();

const views = {
  changes: ChangesTab,
  history: HistoryTab,
  branches: BranchesTab,
  remotes: RemotesTab,
  worktrees: WorktreesTab,
  kept: KeptTab,
};
const labelled = computed(() =>
  tabs.map((value) => ({
    value,
    label: t(`git.tabs.${value}`),
    count: value === 'changes' ? status.value?.counts.files : undefined,
  })),
);
const init = (): Promise<void> => desk.act((broker) => broker.call('git.init', { projectId }));

watch(
  () => route.query,
  ({ commit, file }) => (commit || file) && (tab.value = commit ? 'history' : 'changes'),
  { immediate: true },
);

useCommands(() =>
  status.value?.state === 'none'
    ? [isWritable.value && { id: 'git.init', group: 'Git', title: t('git.init'), run: init }]
    : tabs.map((name) => ({
        id: `git.show.${name}`,
        group: 'Git',
        title: t(`git.show.${name}`),
        run: () => (tab.value = name),
      })),
);
</script>

<template>
  <div class="fill">
    <UiResource v-slot="{ value }" :of="status">
      <template v-if="value.state === 'none'">
        <GitNotices />
        <UiEmpty :icon="GitBranch" :title="t('git.noRepository')" :hint="t('git.noRepositoryHint')">
          <UiButton variant="primary" :disabled="!isWritable" @click="init">{{ t('git.init') }}</UiButton>
        </UiEmpty>
      </template>
      <UiTabs v-else v-model="tab" label="Git" :tabs="labelled">
        <template #tools><GitTools :status="value" /></template>
        <div class="fill view">
          <UiBoundary><component :is="views[tab]" /></UiBoundary>
        </div>
        <GitNotices />
      </UiTabs>
    </UiResource>
    <GitDialogs />
  </div>
</template>

<style scoped>
.view {
  height: auto;
}
</style>

<style>
/* A row of a list, with buttons that show while it is pointed at or has the focus. */
.git-row {
  gap: 2px;
  height: 100%;
  margin-inline: 6px;
  padding-inline: 0 2px;
  border-radius: var(--radius-md);

  &:hover {
    background: var(--hover);
  }

  &:has(> [aria-current='true']) {
    background: var(--selected);
  }

  & > :first-child {
    flex: 1;
    height: 100%;
    padding-inline: 10px 6px;
    border-radius: var(--radius-md);
    outline-offset: -2px;
  }

  & > .button.square {
    width: 24px;
    height: 24px;
  }

  &:not(:hover, :focus-within) > .on-demand {
    position: absolute;
    right: 8px;
    opacity: 0;
  }
}

.git-bar {
  flex: none;
  height: var(--strip-height);
  padding: 0 8px 0 16px;
  border-bottom: 1px solid var(--border);
}

.git-filter {
  height: 26px;
  padding-inline: 4px;
  border-radius: var(--radius-sm);
  outline-offset: -1px;
}

.git-list {
  padding-block: 4px;
}
</style>

<script setup lang="ts">
import { allItems } from '@shared/api/git-paging';
import { Copy, FolderGit2, ListChecks } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { copyPath } from '../../ui/reveal';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { codeAddress } from '../code/address';
import { shortId, useDesk } from './desk';
import { useLiveGit } from './live';

const { projectId } = useDesk();
const order = ['project', 'user', 'task', 'forgepilot'];
const worktrees = useLiveGit(
  async (broker) => {
    const all = await allItems((cursor) => broker.call('git.worktrees', { projectId, cursor }));
    return all.sort((one, other) => order.indexOf(one.owner) - order.indexOf(other.owner));
  },
  () => projectId,
);
</script>

<template>
  <p class="row git-bar muted small">{{ t('git.worktrees.about') }}</p>
  <UiResource v-slot="{ value }" :of="worktrees">
    <UiVirtualList
      v-slot="{ item }"
      class="git-list"
      :items="value"
      :row-height="50"
      :key-of="({ path }) => path"
      :label="t('git.tabs.worktrees')"
    >
      <div class="row git-row">
        <div class="row">
          <component :is="item.task ? ListChecks : FolderGit2" class="muted" />
          <div class="grow">
            <p class="row">
              <RouterLink v-if="item.task" class="truncate medium link" :to="`/tasks/${item.task.id}`">{{
                item.task.title
              }}</RouterLink>
              <span v-else class="truncate medium">{{ t(`git.worktrees.${item.owner}`) }}</span>
              <UiBadge v-if="item.branch ?? item.commit" :tone="item.owner === 'project' ? 'accent' : 'neutral'">{{
                item.branch ?? shortId(item.commit ?? '')
              }}</UiBadge>
              <UiBadge v-if="item.missing" tone="warning">{{ t('git.worktrees.missing') }}</UiBadge>
              <UiBadge v-if="item.locked && item.owner === 'user'">{{ t('git.worktrees.locked') }}</UiBadge>
            </p>
            <p class="muted code truncate" :title="item.path">{{ item.path }}</p>
          </div>
        </div>
        <RouterLink
          v-if="item.task"
          class="link small fixed browse"
          :to="codeAddress({ projectId, taskId: item.task.id })"
          >{{ t('git.worktrees.browse') }}</RouterLink
        >
        <UiButton variant="quiet" :icon="Copy" :label="t('git.worktrees.copy')" @click="copyPath(item.path)" />
      </div>
    </UiVirtualList>
  </UiResource>
</template>

<style scoped>
.browse {
  padding: 4px 8px;
}
</style>

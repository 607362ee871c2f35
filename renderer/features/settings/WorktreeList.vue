<script setup lang="ts">
import type { WorktreeInfo } from '@shared/api/worktrees';
import { totalBytes } from '@shared/domain/disk-use';
import { RefreshCw } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge, formatSize } from '../../locales/format';
import { useAction } from '../../ui/action';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const tones: Record<WorktreeInfo['state'], Tone> = {
  inUse: 'accent',
  unapplied: 'warning',
  free: 'neutral',
  orphan: 'neutral',
};

const { broker } = useConnection();
const worktrees = useFetched(() => broker.call('worktrees.list', {}));
const removable = computed(() => worktrees.value?.filter(({ state }) => state === 'free' || state === 'orphan') ?? []);
const cleaning = useAction();

const sizeOf = (items: WorktreeInfo[]): string => formatSize(totalBytes(items));

function clean(): Promise<boolean> {
  return cleaning.run(() => broker.call('worktrees.clean', {}).finally(worktrees.reload));
}
</script>

<template>
  <div class="group">
    <UiResource v-slot="{ value }" :of="worktrees">
      <UiEmpty v-if="value.length === 0" :title="t('worktrees.empty')" :hint="t('worktrees.emptyHint')" />
      <template v-else>
        <div class="row entry">
          <p class="grow medium" role="status">{{ t('worktrees.total', { size: sizeOf(value) }) }}</p>
          <UiButton
            variant="quiet"
            :icon="RefreshCw"
            :label="t('worktrees.measure')"
            :busy="worktrees.loading"
            @click="worktrees.reload"
          />
          <UiButton v-if="removable.length > 0" :busy="cleaning.busy" needs="edit" @click="clean">
            {{ t('worktrees.clean', { size: sizeOf(removable) }) }}
          </UiButton>
        </div>
        <ul :aria-label="t('worktrees.title')">
          <li v-for="worktree in value" :key="worktree.path" class="row entry">
            <div class="grow">
              <p class="code verbatim">{{ worktree.projectPath }}</p>
              <p class="muted small verbatim">
                <RouterLink v-if="worktree.task" :to="`/tasks/${worktree.task.id}`">{{
                  worktree.task.title
                }}</RouterLink>
                <template v-else-if="worktree.state === 'unapplied'">
                  {{ t('worktrees.stranded', { path: worktree.path }) }}
                </template>
                <template v-else>{{ t('worktrees.lastUsed', { age: formatAge(worktree.usedAt) }) }}</template>
              </p>
            </div>
            <UiBadge :tone="tones[worktree.state]">{{ t(`worktrees.states.${worktree.state}`) }}</UiBadge>
            <span class="fixed size">{{ sizeOf([worktree]) }}</span>
          </li>
        </ul>
      </template>
    </UiResource>
  </div>
  <UiError v-if="cleaning.error" :error="cleaning.error" />
</template>

<style scoped>
.entry {
  padding: 9px 14px;
}

li + li {
  border-top: 1px solid var(--border);
}

.size {
  width: 72px;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
</style>

<script setup lang="ts">
import type { GitStatus } from '@shared/domain/git';
import {
  ArrowDown,
  ArrowUp,
  ArrowUpFromLine,
  BrushCleaning,
  GitBranchPlus,
  GitPullRequestArrow,
  RefreshCw,
  RotateCcw,
  TriangleAlert,
} from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiButton from '../../ui/UiButton.vue';
import UiMenu from '../../ui/UiMenu.vue';
import { useCommands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import { useDesk } from './desk';

const { status } = defineProps<{ status: GitStatus }>();
const [desk, shortcuts] = [useDesk(), useShortcuts()];
const { dialog, job, isWritable } = desk;

const isFree = computed(() => isWritable.value && !job.value);
const isOnBranch = computed(() => isFree.value && status.state === 'branch' && !status.operation);
const push = (): void => desk.confirm({ kind: 'push' });
const update = (): void => desk.confirm({ kind: 'rebase', target: status.upstream ?? '' });

const more = computed(() =>
  (
    [
      ['newBranch', GitBranchPlus, isFree.value, () => (dialog.value = { kind: 'newBranch' })],
      [
        'rebase',
        GitPullRequestArrow,
        isOnBranch.value && may('command'),
        () => (dialog.value = { kind: 'target', of: 'rebase' }),
      ],
      ['forcePush', TriangleAlert, isOnBranch.value && may('command'), () => desk.confirm({ kind: 'forcePush' })],
      [
        'reset',
        RotateCcw,
        isFree.value && status.commit !== null,
        () => (dialog.value = { kind: 'target', of: 'reset' }),
      ],
      ['clean', BrushCleaning, isFree.value && status.counts.untracked > 0, () => desk.confirm({ kind: 'clean' })],
    ] as const
  ).map(([id, icon, isPossible, choose]) => ({
    id,
    icon,
    label: t(`git.menu.${id}.label`),
    hint: t(`git.menu.${id}.hint`),
    disabled: !isPossible,
    choose,
  })),
);

useCommands(() => [
  isFree.value && {
    id: 'git.fetch',
    needs: 'command',
    group: 'Git',
    title: t('git.fetch'),
    keys: 'Mod+Alt+F',
    run: () => desk.fetch(),
  },
  isOnBranch.value && {
    id: 'git.push',
    needs: 'command',
    group: 'Git',
    title: t('git.push'),
    keys: 'Mod+Alt+P',
    run: push,
  },
  isOnBranch.value &&
    status.behind > 0 && { id: 'git.update', needs: 'command', group: 'Git', title: t('git.update'), run: update },
  isFree.value && {
    id: 'git.addRemote',
    needs: 'command',
    group: 'Git',
    title: t('git.remotes.add'),
    run: () => (dialog.value = { kind: 'remote' }),
  },
  ...more.value.map(
    ({ id, label, disabled, choose }) => !disabled && { id: `git.${id}`, group: 'Git', title: label, run: choose },
  ),
]);
</script>

<template>
  <div class="row fixed tools">
    <p
      v-if="status.upstream"
      class="row muted small standing"
      :title="t('git.standing', { upstream: status.upstream, ahead: status.ahead, behind: status.behind })"
    >
      <span class="truncate">{{
        status.upstreamGone ? t('git.upstreamGone', { name: status.upstream }) : status.upstream
      }}</span>
      <span v-if="status.ahead" class="row fixed count"
        ><ArrowUp role="img" :aria-label="t('git.ahead')" />{{ status.ahead }}</span
      >
      <span v-if="status.behind" class="row fixed count"
        ><ArrowDown role="img" :aria-label="t('git.behind')" />{{ status.behind }}</span
      >
    </p>
    <UiButton
      :icon="RefreshCw"
      :disabled="!isFree"
      :title="shortcuts.hint(t('git.fetch'), 'git.fetch')"
      needs="command"
      @click="desk.fetch()"
      >{{ t('git.fetch') }}</UiButton
    >
    <UiButton
      v-if="status.behind"
      :icon="GitPullRequestArrow"
      :disabled="!isOnBranch"
      needs="command"
      @click="update"
      >{{ t('git.update') }}</UiButton
    >
    <UiButton
      :icon="ArrowUpFromLine"
      :disabled="!isOnBranch"
      :title="shortcuts.hint(t('git.push'), 'git.push')"
      needs="command"
      @click="push"
      >{{ t('git.push') }}</UiButton
    >
    <UiMenu :label="t('git.more')" :items="more" />
  </div>
</template>

<style scoped>
.tools {
  gap: 6px;
}

.standing {
  gap: 5px;
  max-width: 200px;
  margin-inline-end: 4px;
}

.count {
  gap: 0;
  font-variant-numeric: tabular-nums;
}

.count .lucide {
  width: 12px;
  height: 12px;
}
</style>

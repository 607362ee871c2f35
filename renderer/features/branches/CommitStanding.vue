<script setup lang="ts">
import type { TaskCommit } from '@shared/domain/commit';
import type { Task } from '@shared/domain/task';
import { isCommitOutdated, isPickCutShort } from '@shared/domain/ways-out';
import { GitCommitHorizontal } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import { useOutcome } from '../history/outcome';
import { describeCommit } from './wording';

const { task, commit } = defineProps<{ task: Task; commit: TaskCommit }>();
const outcome = useOutcome();
const note = computed(() => {
  if (commit.picked) return t(task.status === 'rolledBack' ? 'commit.rolledBack' : 'commit.rollbackLeavesCommit');
  return isCommitOutdated(task) ? t('commit.outdated') : null;
});
</script>

<template>
  <UiCallout v-if="isPickCutShort(task)" tone="warning">
    <p>{{ t('commit.cutShort') }}</p>
    <template v-if="task.actions.includes('rollback')" #actions>
      <UiButton :busy="outcome.action.busy && outcome.deed === 'finishPick'" @click="outcome.perform('finishPick')">
        {{ t('commit.finish') }}
      </UiButton>
    </template>
  </UiCallout>
  <div v-else class="row standing">
    <GitCommitHorizontal class="muted" />
    <div class="grow">
      <p :title="commit.subject">{{ describeCommit(commit) }}</p>
      <p v-if="note" class="muted small">{{ note }}</p>
    </div>
  </div>
</template>

<style scoped>
.standing {
  overflow-wrap: anywhere;
}
</style>

<script setup lang="ts">
import { failedOnlyAsBefore } from '@shared/domain/check-wording';
import { holdsAtGate } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { CircleCheck, CircleDashed, CircleX, RotateCw } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useChangeView } from '../changes/store';
import { useProjects } from '../projects/store';
import { useOutcome } from './outcome';

const { task } = defineProps<{ task: Task }>();
const outcome = useOutcome();
const projects = useProjects();
const view = useChangeView();
const looks = {
  passed: { icon: CircleCheck, tone: 'success' },
  failed: { icon: CircleX, tone: 'danger' },
  notRun: { icon: CircleDashed, tone: 'warning' },
  unchecked: { icon: CircleDashed, tone: 'neutral' },
};

const isStale = computed(() => task.verdict === 'notRun' && task.checks.some(({ stale }) => stale));
const failsAsBefore = computed(
  () => task.verdict === 'failed' && task.checks.every((check) => check.passed || failedOnlyAsBefore(check)),
);
const isRechecking = computed(() => outcome.action.busy && outcome.deed === 'recheck');
const canRecheck = computed(() => task.actions.includes('recheck') && outcome.accepted !== 'nothing');
/** Why the checks prove nothing, while there is still a decision to make. */
const cause = computed(() => {
  if (task.verdict !== 'notRun' || isRunning(task.status) || !outcome.canApply) return null;
  if (isStale.value) return outcome.accepted === 'part' ? 'otherPart' : 'otherFiles';
  return projects.find(task.projectId)?.trust === 'commands' ? 'notYet' : 'notTrusted';
});
</script>

<template>
  <div class="row" :class="{ explained: cause }">
    <template v-if="task.status === 'validating'"><UiSpinner class="muted" />{{ t('outcome.checking') }}</template>
    <template v-else>
      <component :is="looks[task.verdict].icon" class="toned" :data-tone="looks[task.verdict].tone" />
      <div :class="{ grow: cause }">
        <p>{{ isStale ? t('outcome.stale') : t(`verdicts.${task.verdict}.label`) }}</p>
        <p v-if="cause" class="muted small">{{ t(`outcome.causes.${cause}`) }}</p>
        <p v-if="failsAsBefore" class="muted small">{{ t('problems.asBefore') }}</p>
        <button v-if="outcome.canApply && holdsAtGate(task)" class="link small" @click="view.showTab('checks')">
          {{ t('gate.fails') }}
        </button>
      </div>
      <UiButton
        v-if="canRecheck"
        :variant="cause ? 'plain' : 'quiet'"
        :icon="RotateCw"
        :label="cause ? undefined : t('outcome.recheckAgain')"
        :busy="isRechecking"
        @click="outcome.perform('recheck')"
      >
        <template v-if="cause">{{ t('outcome.recheck') }}</template>
      </UiButton>
    </template>
  </div>
</template>

<style scoped>
.row {
  flex: auto;
  min-height: var(--control-height);
}

.explained {
  flex-basis: 100%;
}
</style>

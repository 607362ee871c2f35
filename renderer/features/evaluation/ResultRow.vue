<script setup lang="ts">
import type { CaseResult, Evaluation } from '@shared/domain/evaluation';
import { type CaseState, isDone } from '@shared/domain/evaluation-terms';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import { translate } from '../../locales/received';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import ResultDetails from './ResultDetails.vue';
import { formatCost, formatSeconds } from './wording';

const tones: Record<CaseState, Tone> = {
  waiting: 'neutral',
  running: 'accent',
  solved: 'success',
  unsolved: 'danger',
  predicted: 'success',
  empty: 'danger',
  skipped: 'warning',
};

const { result, kind } = defineProps<{ result: CaseResult; kind: Evaluation['kind'] }>();
const label = computed(() => {
  const { state } = result;
  const isOfHarness = kind === 'harnessTest' && (state === 'solved' || state === 'unsolved');
  return isOfHarness ? t(`evaluation.harnessStates.${state}`) : t(`evaluation.states.${state}`);
});
const hasRun = computed(() => result.taskId !== null && isDone(result.state));
</script>

<template>
  <li class="result">
    <UiDisclosure>
      <template #summary>
        <span class="fixed state"
          ><UiBadge :tone="tones[result.state]">{{ label }}</UiBadge></span
        >
        <code class="truncate name">{{ result.id }}</code>
        <span class="muted small truncate grow">{{ translate(result.note) }}</span>
        <template v-if="hasRun">
          <span class="figure">{{ formatCount(result.inputTokens + result.outputTokens) }}</span>
          <span class="figure">{{ formatCost(result.costUsd) }}</span>
          <span class="figure">{{ formatSeconds(result.durationMs / 1000) }}</span>
        </template>
      </template>
      <p v-if="result.note" class="verbatim">{{ translate(result.note) }}</p>
      <p v-if="result.refusals > 0">{{ t('evaluation.refusals', { count: result.refusals }) }}</p>
      <ResultDetails v-if="hasRun && result.taskId" :task-id="result.taskId" :result />
      <p v-else-if="!result.note" class="muted">{{ t('evaluation.noResultYet') }}</p>
    </UiDisclosure>
  </li>
</template>

<style scoped>
.result {
  padding: 2px 12px;
}

.result + .result {
  border-top: 1px solid var(--border);
}

.state {
  min-width: 72px;
}

.name {
  flex: none;
  max-width: 45%;
}
</style>

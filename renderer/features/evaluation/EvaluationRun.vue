<script setup lang="ts">
import { listResults } from '@shared/api/evaluation-paging';
import type { Evaluation } from '@shared/domain/evaluation';
import { Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import BaselineGate from './BaselineGate.vue';
import ResultRow from './ResultRow.vue';
import { formatCost, formatSeconds, modelOf, outcomeOf } from './wording';

/** SWE-bench has thousands. */
const ROWS_AT_ONCE = 100;
const tones = {
  running: 'accent',
  finished: 'neutral',
  cancelled: 'warning',
  interrupted: 'warning',
  failed: 'danger',
} as const;

const { run } = defineProps<{ run: Evaluation; mayResume: boolean }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const version = computed(() => `${run.revision} ${run.status}`);
const results = useFetched(() => listResults(broker, run.id), version);
const acting = useAction();
const isAsking = ref(false);
const shownRows = ref(ROWS_AT_ONCE);
const progress = computed(() => t('evaluation.progress', { done: run.totals.done, of: run.totals.cases }));

async function act(action: 'cancel' | 'resume' | 'remove'): Promise<void> {
  await acting.run(() => broker.call(`evaluation.${action}`, { evaluationId: run.id }));
  emit('changed');
}
</script>

<template>
  <section class="stack" :aria-label="t('evaluation.results')">
    <header class="row">
      <div class="stack tight grow">
        <h2 class="row">
          <span role="status">{{ run.status === 'running' ? progress : outcomeOf(run) }}</span>
          <UiBadge :tone="tones[run.status]">{{ t(`evaluation.statuses.${run.status}`) }}</UiBadge>
        </h2>
        <p class="muted small truncate">
          {{ modelOf(run) }} · <code>{{ run.id.slice(0, 8) }}</code>
        </p>
      </div>
      <UiButton v-if="run.status === 'running'" :busy="acting.busy" needs="edit" @click="act('cancel')">
        {{ t('common.cancel') }}
      </UiButton>
      <template v-else>
        <UiButton
          v-if="run.status !== 'finished' && mayResume"
          :busy="acting.busy"
          needs="configure"
          @click="act('resume')"
        >
          {{ t('evaluation.resume') }}
        </UiButton>
        <UiButton
          variant="quiet"
          :icon="Trash2"
          :label="t('evaluation.remove')"
          needs="configure"
          @click="isAsking = true"
        />
      </template>
    </header>
    <progress v-if="run.status === 'running'" :value="run.totals.done" :max="run.totals.cases" :aria-label="progress" />
    <UiCallout v-if="run.kind === 'harnessTest'" tone="warning">{{ t('evaluation.notAScore') }}</UiCallout>
    <UiCallout v-if="run.sandbox === null" tone="warning">{{ t('evaluation.unconfined') }}</UiCallout>
    <UiCallout v-if="run.swebench">{{ t('evaluation.written', { file: run.swebench.predictions }) }}</UiCallout>
    <UiError v-if="acting.error" :error="acting.error" />
    <UiError v-else-if="run.error" :error="run.error" />

    <div class="group">
      <div class="row caption edge">
        <span class="grow">{{ t('evaluation.task') }}</span>
        <span v-for="name in ['tokens', 'costUsd', 'seconds'] as const" :key="name" class="figure">
          {{ t(`evaluation.measures.${name}`) }}
        </span>
      </div>
      <UiResource v-slot="{ value }" :of="results">
        <ul>
          <ResultRow v-for="result in value.slice(0, shownRows)" :key="result.id" :result :kind="run.kind" />
        </ul>
        <div v-if="value.length > shownRows" class="edge">
          <UiButton variant="quiet" @click="shownRows += ROWS_AT_ONCE">{{ t('evaluation.more') }}</UiButton>
        </div>
      </UiResource>
      <div class="row medium edge">
        <span class="grow">{{ t('evaluation.total') }}</span>
        <span class="figure">{{ formatCount(run.totals.inputTokens + run.totals.outputTokens) }}</span>
        <span class="figure">{{ formatCost(run.totals.costUsd) }}</span>
        <span class="figure">{{ formatSeconds(run.totals.durationMs / 1000) }}</span>
      </div>
    </div>
    <BaselineGate v-if="run.status === 'finished' && run.kind !== 'predictions'" :run />
    <UiConfirm
      v-if="isAsking"
      :title="t('evaluation.removeTitle')"
      :description="t('evaluation.removeEffect')"
      :confirm-label="t('evaluation.remove')"
      @confirm="act('remove')"
      @close="isAsking = false"
    />
  </section>
</template>

<style scoped>
/* The right padding is the width of a row's chevron. */
.edge {
  padding: 6px 33px 6px 12px;
}

.group :deep(.figure) {
  flex: none;
  width: 72px;
  font-variant-numeric: tabular-nums;
  text-align: end;
}
</style>

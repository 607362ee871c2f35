<script setup lang="ts">
import type { Comparison, Evaluation } from '@shared/domain/evaluation';
import { MAX_BASELINE_LENGTH } from '@shared/domain/evaluation-terms';
import { ForgeError } from '@shared/errors';
import { Download, Scale } from '@lucide/vue';
import { shallowRef, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import { useAction } from '../../ui/action';
import { download } from '../../ui/download';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import UiFileInput from '../../ui/UiFileInput.vue';
import { useConnection } from '../connection/store';
import { formatCost, formatSeconds } from './wording';

const formats = { tokens: formatCount, costUsd: formatCost, seconds: formatSeconds };

const { run } = defineProps<{ run: Evaluation }>();
const { broker } = useConnection();
const acting = useAction();
const picker = useTemplateRef('picker');
const comparison = shallowRef<Comparison | null>(null);

function save(): Promise<boolean> {
  const name = run.kind === 'harnessTest' ? 'harness-test-baseline.json' : 'baseline.json';
  return acting.run(async () => download(name, [await broker.call('evaluation.baseline', { evaluationId: run.id })]));
}

async function compare(file: File): Promise<void> {
  comparison.value = null;
  await acting.run(async () => {
    if (file.size > MAX_BASELINE_LENGTH) throw new ForgeError('INVALID_INPUT', t('evaluation.tooLarge'));
    comparison.value = await broker.call('evaluation.compare', { evaluationId: run.id, text: await file.text() });
  });
}
</script>

<template>
  <div class="row wrap">
    <UiButton :icon="Scale" @click="picker?.open()">{{ t('evaluation.compare') }}</UiButton>
    <UiButton :icon="Download" @click="save">{{ t('evaluation.save') }}</UiButton>
    <UiFileInput ref="picker" accept=".json,.jsonc" @picked="compare($event[0])" />
  </div>
  <UiError v-if="acting.error" :error="acting.error" />
  <UiCallout v-if="comparison" :tone="comparison.passed ? 'success' : 'danger'" role="status">
    <strong>{{ t(comparison.passed ? 'evaluation.noRegression' : 'evaluation.regression') }}</strong>
    <p>{{ t('evaluation.against', { model: comparison.baselineModel, count: comparison.compared }) }}</p>
    <template v-for="list in ['lost', 'gained', 'notCompared', 'skipped'] as const" :key="list">
      <p v-if="comparison[list].length > 0">
        {{ t(`evaluation.lists.${list}`, { tasks: comparison[list].join(', '), allowed: comparison.allowedLosses }) }}
      </p>
    </template>
    <p v-for="sum in comparison.sums" :key="sum.measure" :class="sum.exceeded ? 'toned' : 'muted'">
      {{ t(`evaluation.measures.${sum.measure}`) }} {{ formats[sum.measure](sum.before) }} →
      {{ formats[sum.measure](sum.now) }}
      <template v-if="sum.exceeded">{{ t('evaluation.exceeded', { percent: sum.allowedPercent ?? 0 }) }}</template>
    </p>
  </UiCallout>
</template>

<script setup lang="ts">
import { listEvaluations } from '@shared/api/evaluation-paging';
import { FlaskConical } from '@lucide/vue';
import { computed, ref } from 'vue';
import { locale, t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import EvaluationForm from './EvaluationForm.vue';
import EvaluationRun from './EvaluationRun.vue';
import { modelOf, outcomeOf } from './wording';

const WORKING_POLL_MS = 700;
/** A run can also be begun on the command line. */
const RESTING_POLL_MS = 5000;

const runs = useFetched(listEvaluations);
const chosenId = ref<string | null>(null);
const shown = computed(() => runs.value?.find(({ id }) => id === chosenId.value) ?? runs.value?.[0]);
const isRunning = computed(() => runs.value?.some(({ status }) => status === 'running') ?? false);

usePolling(runs, () => (isRunning.value ? WORKING_POLL_MS : RESTING_POLL_MS));

function showBegun(id: string): void {
  chosenId.value = id;
  void runs.reload();
}

const timeOf = (time: string): string =>
  new Date(time).toLocaleString(locale.value, { dateStyle: 'short', timeStyle: 'short', hourCycle: 'h23' });
</script>

<template>
  <UiPage :title="t('evaluation.title')" :description="t('evaluation.description')">
    <EvaluationForm v-show="!isRunning" @begun="showBegun" />
    <UiResource v-slot="{ value }" :of="runs">
      <EvaluationRun v-if="shown" :key="shown.id" :run="shown" :may-resume="!isRunning" @changed="runs.reload" />
      <div v-else class="group">
        <UiEmpty :icon="FlaskConical" :title="t('evaluation.empty')" :hint="t('evaluation.emptyHint')" />
      </div>
      <section v-if="value.length > 1" class="stack tight">
        <h2 class="caption">{{ t('evaluation.past') }}</h2>
        <ul :aria-label="t('evaluation.past')">
          <li v-for="run in value" :key="run.id">
            <button type="button" class="row item" :aria-current="run.id === shown?.id" @click="chosenId = run.id">
              <time class="muted small fixed" :datetime="run.createdAt">{{ timeOf(run.createdAt) }}</time>
              <span class="truncate grow">{{ modelOf(run) }}</span>
              <UiBadge v-if="run.status !== 'finished'">{{ t(`evaluation.statuses.${run.status}`) }}</UiBadge>
              <span class="muted fixed">{{ outcomeOf(run) }}</span>
            </button>
          </li>
        </ul>
      </section>
    </UiResource>
  </UiPage>
</template>

<script setup lang="ts">
import type { ModelJob } from '@shared/api/models';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';

const { job } = defineProps<{ job: ModelJob }>();
const { broker } = useConnection();
const cancelling = useAction();

const title = computed(() => t(`modelJobs.${job.kind}`, { name: job.subject }));
const detail = computed(() => {
  const measure = (['toolCalls', 'edits', 'context'] as const).find((name) => name === job.stage);
  if (job.kind === 'check') return measure ? t(`modelCheck.${measure}`) : '';
  if (job.total === 0) return job.stage;
  return `${formatSize(job.done)} / ${formatSize(job.total)}`;
});
</script>

<template>
  <div class="stack tight">
    <div class="row">
      <span class="small medium truncate">{{ title }}</span>
      <span class="muted small truncate grow">{{ detail }}</span>
      <UiButton
        :busy="cancelling.busy"
        needs="configure"
        @click="cancelling.run(() => broker.call('models.cancel', { jobId: job.id }))"
      >
        {{ t('common.cancel') }}
      </UiButton>
    </div>
    <progress v-if="job.total" :aria-label="title" :value="job.done" :max="job.total" />
    <progress v-else :aria-label="title" />
    <UiError v-if="cancelling.error" :error="cancelling.error" />
  </div>
</template>

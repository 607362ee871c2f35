<script setup lang="ts">
import { CircleStop } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useConnection } from '../connection/store';
import type { Run } from '../conversation/entries';

const { taskId, runs } = defineProps<{ taskId: string; runs: Run[] }>();
const { broker } = useConnection();
const stopping = useAction();
const jobs = computed(() => runs.filter(({ job, progress }) => job && progress === 'running'));

function stop({ runId }: Run): Promise<boolean> {
  return stopping.run(() => broker.call('sandbox.stopJob', { taskId, id: runId }));
}
</script>

<template>
  <ul v-if="jobs.length > 0" class="row jobs" :aria-label="t('sandbox.jobs')">
    <li v-if="stopping.error" class="toned small truncate" data-tone="danger" role="alert">
      {{ translate(stopping.error.message) }}
    </li>
    <li v-for="run in jobs" :key="run.runId" class="row">
      <UiBadge tone="accent">{{ t('sandbox.job') }}</UiBadge>
      <code class="truncate" :title="run.command">{{ run.command }}</code>
      <span v-if="run.job?.port" class="muted small fixed">{{ t('sandbox.port', { port: run.job.port }) }}</span>
      <UiButton variant="quiet" :icon="CircleStop" :busy="stopping.busy" @click="stop(run)">
        {{ t('sandbox.stop') }}
      </UiButton>
    </li>
  </ul>
</template>

<style scoped>
.jobs,
.jobs > li {
  min-width: 0;
}
</style>

<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';
import { deletions, useDataJob } from './data-job';
import DataProgressBar from './DataProgressBar.vue';
import { useSettings } from './store';
import TaskLinks from './TaskLinks.vue';

const connection = useConnection();
const [settings, tasks] = [useSettings(), useTasks()];
const preview = useFetched(
  (broker) => broker.call('data.previewRetention', {}),
  () => settings.saved.value?.retentionDays,
  deletions,
);
const { job, progress } = useDataJob();
const isAsking = ref(false);
const warnings = ref<string[]>([]);

async function apply(days: number): Promise<void> {
  await job.run(
    async () => ({ warnings: warnings.value } = await connection.broker.call('data.applyRetention', { days })),
  );
  deletions.value++;
  await tasks.listing.reload();
}

useCommands(() => [
  Boolean(preview.value?.expired.total) && {
    id: 'data.prune',
    needs: 'configure',
    group: t('nav.settings'),
    title: t('storedData.retention.command'),
    run: () => (isAsking.value = true),
  },
]);
</script>

<template>
  <UiResource v-slot="{ value: { days, expired, kept } }" :of="preview">
    <p class="muted" role="status">
      {{ t(`storedData.retention.${days === 0 ? 'off' : expired.total ? 'due' : 'nothing'}`, { count: days }) }}
    </p>
    <TaskLinks
      v-if="expired.total"
      :label="t('storedData.retention.expired', { count: expired.total })"
      :of="expired"
    />
    <div v-if="expired.total" class="row">
      <UiButton :busy="job.busy" needs="configure" @click="isAsking = true">{{
        t('storedData.retention.now')
      }}</UiButton>
    </div>
    <DataProgressBar v-if="job.busy" :progress />
    <TaskLinks v-if="kept.total" :label="t('storedData.retention.kept', { count: kept.total })" :of="kept" />
    <UiConfirm
      v-if="isAsking"
      :title="t('storedData.retention.question', { count: expired.total })"
      :description="t('storedData.retention.warning')"
      :confirm-label="t('storedData.retention.confirm')"
      @confirm="apply(days)"
      @close="isAsking = false"
    />
  </UiResource>
  <UiCallout v-for="warning in warnings" :key="warning" tone="warning">{{ translate(warning) }}</UiCallout>
  <UiError v-if="job.error" :error="job.error" />
</template>

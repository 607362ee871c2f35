<script setup lang="ts">
import type { ArchiveKind } from '@shared/domain/data-terms';
import { Download } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import { download } from '../../ui/download';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import { useDataJob } from './data-job';
import DataProgressBar from './DataProgressBar.vue';

const { kind } = defineProps<{ kind: ArchiveKind }>();
const { broker } = useConnection();
const { job, progress } = useDataJob();
const received = shallowRef<{ done: number; total: number } | null>(null);
const outcome = ref('');

async function fetchArchive(): Promise<void> {
  outcome.value = '';
  const { bytes } = await broker.call('data.archive', { kind });
  // Blobs, which the browser keeps outside the page's heap.
  const parts: Blob[] = [];
  for (let offset = 0; offset < bytes;) {
    const { data, next } = await broker.call('data.readArchive', { kind, offset });
    if (next === offset) throw new Error(t('storedData.replaced'));
    parts.push(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
    received.value = { done: (offset = next), total: bytes };
  }
  const name = `forgepilot-${kind}-${new Date().toISOString().slice(0, 10)}.zip`;
  download(name, parts);
  await broker.call('data.discardArchive', { kind });
  outcome.value = `${name} · ${formatSize(bytes)}`;
}

const start = (): Promise<boolean> => job.run(() => fetchArchive().finally(() => (received.value = null)));

useCommands(() => [
  {
    id: `data.${kind}`,
    needs: 'configure',
    group: t('nav.settings'),
    title: t(`storedData.${kind}.action`),
    run: start,
  },
]);
</script>

<template>
  <div class="stack archive">
    <div class="row">
      <div class="grow">
        <p class="medium">{{ t(`storedData.${kind}.label`) }}</p>
        <p class="muted small">{{ t(`storedData.${kind}.hint`) }}</p>
      </div>
      <UiButton :icon="Download" :busy="job.busy" needs="configure" @click="start">{{
        t(`storedData.${kind}.action`)
      }}</UiButton>
    </div>
    <DataProgressBar v-if="job.busy" :progress="received ?? progress" />
    <p v-if="outcome" class="muted small" role="status">{{ outcome }}</p>
    <UiError v-if="job.error" :error="job.error" />
  </div>
</template>

<style scoped>
.archive {
  padding: 11px 14px;
}
</style>

<script setup lang="ts">
import { inject } from 'vue';
import { t } from '../../locales';
import UiFollow from '../../ui/UiFollow.vue';
import UiResource from '../../ui/UiResource.vue';
import { deletedAssetsKey } from '../assets/deleted';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import type { Run } from '../conversation/entries';
import { OutputTail } from './output-tail';

/** Often enough to read as live, and one small call when nothing is new. */
const POLL_INTERVAL_MS = 300;

const { taskId, run } = defineProps<{
  taskId: string;
  run: Pick<Run, 'command' | 'output' | 'progress' | 'exitCode'>;
}>();
const deletedAssets = inject(deletedAssetsKey, null);
const tail = new OutputTail(taskId, run.output);
const output = useFetched(
  (broker) => tail.read(broker),
  () => run.progress,
);

usePolling(output, () => run.progress === 'running' && !output.error && POLL_INTERVAL_MS);
</script>

<template>
  <UiResource v-slot="{ value: { text, clipped } }" :of="output">
    <UiFollow role="log" aria-live="off" :aria-label="t('panel.outputOf', { command: run.command })">
      <div class="output">
        <p v-if="deletedAssets?.has(run.output)" class="muted small">{{ t('assets.outputDeleted') }}</p>
        <template v-else-if="text">
          <p v-if="clipped" class="muted small">{{ t('panel.clipped') }}</p>
          <pre class="verbatim">{{ text }}</pre>
        </template>
        <p v-else class="muted small">{{ t('panel.noOutput') }}</p>
        <p v-if="typeof run.exitCode === 'number'" class="muted small">
          {{ t('panel.exitCode', { code: run.exitCode }) }}
        </p>
      </div>
    </UiFollow>
  </UiResource>
</template>

<style scoped>
.output {
  padding: 8px 12px;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import { describeCounts } from '../checks/counts';
import CommandOutput from '../panel/CommandOutput.vue';
import DenialNote from '../sandbox/DenialNote.vue';
import type { Run } from './entries';
import ProgressIcon from './ProgressIcon.vue';

const { task, run } = defineProps<{ task: Task; run: Run }>();
const result = computed(() => task.checks.find(({ output }) => output === run.output));
const state = computed(() => (result.value?.stale ? 'stale' : run.progress));
</script>

<template>
  <UiDisclosure>
    <template #summary>
      <ProgressIcon :progress="state" />
      <code class="truncate grow" :title="run.command">{{ run.command }}</code>
      <UiBadge v-if="run.purpose">{{ t(`checks.purposes.${run.purpose}`) }}</UiBadge>
      <UiBadge v-if="run.job">{{ t('sandbox.job') }}</UiBadge>
      <UiBadge v-if="run.denials" tone="warning">{{ t('sandbox.blocked') }}</UiBadge>
      <span class="muted small fixed">
        {{ t(`progress.${state}`) }}
        <template v-if="run.durationMs !== undefined">· {{ formatDuration(run.durationMs) }}</template>
      </span>
    </template>
    <p v-if="result && describeCounts(result)" class="muted small">{{ describeCounts(result) }}</p>
    <p v-if="state === 'stale'" class="muted small">{{ t('checks.staleHint') }}</p>
    <UiError v-if="run.error && run.progress === 'failed'" :error="run.error" />
    <DenialNote v-for="(denial, index) in run.denials" :key="index" :denial />
    <div class="output"><CommandOutput :task-id="task.id" :run /></div>
  </UiDisclosure>
</template>

<style scoped>
.output {
  display: flex;
  flex-direction: column;
  max-height: var(--output-height, 260px);
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
  background: var(--sunken);
}

.output > .scroll {
  flex: auto;
}
</style>

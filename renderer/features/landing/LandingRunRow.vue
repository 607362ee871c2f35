<script setup lang="ts">
import type { LandingRun } from '@shared/domain/landing';
import { CircleDashed } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import type { Run } from '../conversation/entries';
import RunRow from '../conversation/RunRow.vue';
import { useTasks } from '../tasks/store';

const { run } = defineProps<{ run: LandingRun }>();
const tasks = useTasks();

/** The task that holds the output. */
const task = computed(() => run.output && tasks.find(run.output.taskId));
const started = computed((): Run | null => {
  const { command, kind: check, state: progress, exitCode, error, durationMs, output } = run;
  if (!output || progress === 'notRun' || progress === 'queued') return null;
  const { artifact } = output;
  return {
    runId: artifact,
    output: artifact,
    command,
    check,
    progress,
    exitCode,
    error,
    durationMs: durationMs ?? undefined,
  };
});
</script>

<template>
  <RunRow v-if="task && started" :key="started.runId" :task :run="started" :open="run.state === 'failed'" />
  <div v-else class="row muted unrun">
    <CircleDashed /><code class="truncate grow">{{ run.command }}</code>
    <span class="small fixed">{{ t(run.state === 'queued' ? 'landing.queued' : `progress.${run.state}`) }}</span>
  </div>
</template>

<style scoped>
.unrun {
  height: 26px;
}
</style>

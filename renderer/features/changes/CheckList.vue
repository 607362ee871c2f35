<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { CircleDashed, ListChecks } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import ChangeEvidence from '../checks/ChangeEvidence.vue';
import DiagnosticList from '../checks/DiagnosticList.vue';
import type { Run } from '../conversation/entries';
import RunRow from '../conversation/RunRow.vue';

const { task, runs } = defineProps<{ task: Task; runs: Run[] }>();

/** The run that counts for the accepted part, which need not be the latest. One under way is about to replace it. */
function runOf(command: string): Run | undefined {
  const running = runs.findLast(
    (run) => run.check && !run.purpose && run.command === command && run.progress === 'running',
  );
  const result = task.checks.find((check) => check.command === command);
  return running ?? runs.find(({ runId }) => runId === result?.runId);
}

const rows = computed(() =>
  task.checkCommands.map((command) => {
    const run = runOf(command);
    return { command, run, failed: task.checks.find(({ runId, errors }) => runId === run?.runId && errors > 0) };
  }),
);
</script>

<template>
  <UiEmpty
    v-if="rows.length === 0 && !task.gate"
    :icon="ListChecks"
    :title="t('checks.none')"
    :hint="t('checks.noneHint')"
  />
  <div v-else class="scroll stack checks">
    <ul>
      <li v-for="{ command, run, failed } in rows" :key="command">
        <RunRow v-if="run" :key="run.runId" :task :run />
        <div v-else class="row muted unrun">
          <CircleDashed /><code class="truncate grow">{{ command }}</code>
          <span class="small fixed">{{ t('progress.notRun') }}</span>
        </div>
        <DiagnosticList v-if="failed" :task :check="failed" />
      </li>
    </ul>
    <ChangeEvidence :task />
  </div>
</template>

<style scoped>
.checks {
  --output-height: 50vh;
  padding: 8px 16px;
}

.unrun {
  height: 26px;
}
</style>

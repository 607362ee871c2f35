<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { CircleDashed, ListChecks } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import type { Run } from '../conversation/entries';
import RunRow from '../conversation/RunRow.vue';

const { task, runs } = defineProps<{ task: Task; runs: Run[] }>();

/** The run that counts for the accepted part, which need not be the latest. One under way is about to replace it. */
function runOf(command: string): Run | undefined {
  const running = runs.findLast((run) => run.check && run.command === command && run.progress === 'running');
  const result = task.checks.find((check) => check.command === command);
  return running ?? runs.find(({ runId }) => runId === result?.runId);
}

const rows = computed(() => task.checkCommands.map((command) => ({ command, run: runOf(command) })));
</script>

<template>
  <UiEmpty v-if="rows.length === 0" :icon="ListChecks" :title="t('checks.none')" :hint="t('checks.noneHint')" />
  <ul v-else class="scroll checks">
    <li v-for="{ command, run } in rows" :key="command">
      <RunRow v-if="run" :key="run.runId" :task :run />
      <div v-else class="row muted unrun">
        <CircleDashed /><code class="truncate grow">{{ command }}</code>
        <span class="small fixed">{{ t('progress.notRun') }}</span>
      </div>
    </li>
  </ul>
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

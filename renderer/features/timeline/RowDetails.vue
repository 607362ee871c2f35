<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { commandsOf, filesOf, inputOf, outputOf } from '@shared/domain/timeline-facts';
import type { TimelineRow } from '@shared/domain/timeline-rows';
import { computed } from 'vue';
import { locale, t } from '../../locales';
import { formatCount, formatDollars, formatDuration } from '../../locales/format';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiResource from '../../ui/UiResource.vue';
import { codeAddress } from '../code/address';
import { useFetched } from '../connection/fetched';
import CommandOutput from '../panel/CommandOutput.vue';
import { translateOwn } from './wording';

/** An apply can name thousands. The event below has them all. */
const MAX_FILES = 50;

const { task, row } = defineProps<{ task: Task; row: TimelineRow }>();
const input = useFetched(async (broker) => {
  if (row.event?.type !== 'tool-start') return inputOf(row);
  return (await broker.call('timeline.input', { taskId: task.id, callId: row.event.callId })).text ?? inputOf(row);
});
const where = computed(() => ({ projectId: task.projectId, taskId: task.worktree ? task.id : undefined }));
const files = computed(() => filesOf(row));
const run = computed(() => {
  const { event, end, status } = row;
  if (event?.type !== 'command-started') return null;
  const exitCode = end?.type === 'command-finished' ? end.exitCode : null;
  return { ...event, exitCode, progress: status === 'running' ? status : ('stopped' as const) };
});
const standing = computed(() =>
  [
    t(`timeline.kinds.${row.kind}`),
    t(`timeline.statuses.${row.status}`),
    new Date(row.startMs).toLocaleString(locale.value, { hourCycle: 'h23' }),
    row.durationMs !== null && formatDuration(row.durationMs),
  ].filter(Boolean),
);
const spent = computed(() => {
  if (!row.request) return null;
  const { inputTokens, cacheReadTokens, outputTokens, firstTokenMs, costUsd } = row.request;
  const output = [
    t('timeline.tokenCount', { amount: formatCount(outputTokens) }),
    firstTokenMs !== null && t('timeline.firstToken', { time: formatDuration(firstTokenMs) }),
    costUsd && formatDollars(costUsd),
    outputOf(row),
  ];
  const input = t('timeline.inputTokens', { amount: formatCount(inputTokens), cached: formatCount(cacheReadTokens) });
  return { input, output: output.filter(Boolean).join(' · ') };
});
</script>

<template>
  <div class="stack small details">
    <dl class="facts">
      <dt>{{ t('timeline.status') }}</dt>
      <dd>{{ standing.join(' · ') }}</dd>
      <template v-if="spent">
        <dt>{{ t('timeline.input') }}</dt>
        <dd>{{ spent.input }}</dd>
        <dt>{{ t('timeline.output') }}</dt>
        <dd>{{ spent.output }}</dd>
      </template>
      <template v-if="inputOf(row) || input.value || input.error">
        <dt>{{ t('timeline.input') }}</dt>
        <dd>
          <UiResource v-if="input.error" :of="input" />
          <pre v-else class="block" tabindex="0">{{ input.value ?? inputOf(row) }}</pre>
        </dd>
      </template>
      <template v-if="commandsOf(row).length > 0">
        <dt>{{ t('panel.commands') }}</dt>
        <dd>
          <p v-for="(command, index) in commandsOf(row)" :key="index" class="code verbatim">{{ command }}</p>
        </dd>
      </template>
      <template v-if="run || (!spent && outputOf(row))">
        <dt>{{ t('timeline.output') }}</dt>
        <dd class="stack tight">
          <pre v-if="outputOf(row)" class="block" tabindex="0">{{
            translateOwn(row.end ?? row.event, outputOf(row))
          }}</pre>
          <div v-if="run" class="stack run"><CommandOutput :task-id="task.id" :run /></div>
        </dd>
      </template>
      <template v-if="files.length > 0">
        <dt>{{ t('changes.files') }}</dt>
        <dd class="row wrap files">
          <RouterLink
            v-for="path in files.slice(0, MAX_FILES)"
            :key="path"
            class="link code truncate"
            :to="codeAddress(where, { path })"
            >{{ path }}</RouterLink
          >
          <span v-if="files.length > MAX_FILES" class="muted">+{{ formatCount(files.length - MAX_FILES) }}</span>
        </dd>
      </template>
    </dl>
    <UiDisclosure>
      <template #summary
        ><span class="muted">{{ t('timeline.record') }}</span></template
      >
      <pre class="block" tabindex="0">{{
        JSON.stringify([row.event ?? row.request, row.end].filter(Boolean), null, 2)
      }}</pre>
    </UiDisclosure>
  </div>
</template>

<style scoped>
.details {
  --control-height: 24px;
  --gap: 4px;
  margin-left: 10px;
  padding: 4px 8px 8px 14px;
  border-left: 1px solid var(--border-strong);
}

.facts {
  grid-template-columns: 72px minmax(0, 1fr);
}

.facts > .files {
  gap: 2px 12px;
}

.block,
.run {
  max-height: 180px;
  background: var(--surface);
}

.run {
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
}
</style>

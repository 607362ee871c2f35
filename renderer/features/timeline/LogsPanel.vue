<script setup lang="ts">
import type { LogLine } from '@shared/api/assets';
import { BROKER_LOG_NAME, type LogLevel, logLevels } from '@shared/domain/asset-terms';
import type { Task } from '@shared/domain/task';
import { Download, RotateCw } from '@lucide/vue';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { formatClock, formatCount, formatDuration } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { exportAsset } from '../assets/copies';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { usePulse } from '../context/pulse';
import PanelBar from '../panel/PanelBar.vue';
import PanelFilter from '../panel/PanelFilter.vue';
import { useSettled } from '../search/settled';

/** Each search reads the log's files. */
const TYPING_PAUSE_MS = 150;

const { task } = defineProps<{ task: Task }>();
const { broker } = useConnection();
const [text, level] = [ref(''), ref<LogLevel>('info')];
const settledText = useSettled(() => text.value, TYPING_PAUSE_MS);
const field = useTemplateRef('field');
const saving = useAction();
const log = useFetched(
  (from) => from.call('timeline.logs', { taskId: task.id, level: level.value, text: settledText.value }),
  level,
  settledText,
  () => task.status,
);
usePulse(() => task.status, log);

const tones = { info: 'neutral', warn: 'warning', error: 'danger' } as const;
const levels = computed(() => logLevels.map((value) => ({ value, label: t(`logs.from.${value}`) })));
/** Newest first, with a row for each frame of a stack. */
const rows = computed(() =>
  (log.value?.lines ?? [])
    .toReversed()
    .flatMap((line) => [line, ...(line.stack ?? [])])
    .map((line, key) => ({ line, key })),
);

function particulars({ errorCode, workerPid, exit, durationMs }: LogLine): string {
  return [
    errorCode,
    workerPid && `pid ${workerPid}`,
    exit !== undefined && `exit ${exit}`,
    durationMs && formatDuration(durationMs),
  ]
    .filter(Boolean)
    .join(' ');
}

const save = (): Promise<boolean> => saving.run(() => exportAsset(broker, task.id, BROKER_LOG_NAME));

useCommands(() => [
  { id: 'logs.filter', group: t('panel.logs'), title: t('logs.filter'), run: () => field.value?.focus() },
  { id: 'logs.reload', group: t('panel.logs'), title: t('logs.reload'), run: log.reload },
  { id: 'logs.export', group: t('panel.logs'), title: t('logs.export'), run: save },
]);
</script>

<template>
  <PanelBar>
    <PanelFilter ref="field" v-model="text" :label="t('logs.filter')" />
    <UiSelect v-model="level" quiet :label="t('logs.level')" :options="levels" />
    <span class="grow" />
    <span v-if="log.value" class="muted fixed">
      {{
        log.value.total > log.value.lines.length
          ? t('logs.newest', { shown: log.value.lines.length, all: formatCount(log.value.total) })
          : t('logs.count', { count: log.value.total })
      }}
    </span>
    <UiButton variant="quiet" :icon="RotateCw" :label="t('logs.reload')" @click="log.reload" />
    <UiButton variant="quiet" :icon="Download" :label="t('logs.export')" :busy="saving.busy" @click="save" />
  </PanelBar>
  <UiError v-if="saving.error" class="failure" :error="saving.error" />
  <UiResource :of="log">
    <UiEmpty v-if="rows.length === 0 && (settledText || level !== 'info')" :title="t('logs.noMatch')" />
    <UiEmpty v-else-if="rows.length === 0" :title="t('logs.none')" :hint="t('logs.noneHint')" />
    <UiVirtualList
      v-else
      v-slot="{ item: { line } }"
      class="lines"
      tabindex="0"
      :items="rows"
      :row-height="22"
      :key-of="({ key }) => key"
      :label="t('panel.logs')"
    >
      <p v-if="typeof line === 'string'" class="code muted truncate frame" :title="line">{{ line }}</p>
      <p v-else class="row code line">
        <time class="muted fixed" :datetime="line.time" :title="line.time">{{ formatClock(line.time) }}</time>
        <span class="toned fixed level" :data-tone="tones[line.level]">{{ line.level }}</span>
        <span class="muted fixed module">{{ line.module }}</span>
        <span class="truncate">{{ line.operation }}</span>
        <span class="muted truncate">{{ particulars(line) }}</span>
      </p>
    </UiVirtualList>
  </UiResource>
</template>

<style scoped>
.failure {
  margin: 8px 16px;
}

.lines {
  padding: 6px 16px;
}

.line {
  gap: 12px;
}

.level {
  width: 5ch;
}

.module {
  width: 10ch;
}

.frame {
  padding-left: calc(13ch + 24px);
}
</style>

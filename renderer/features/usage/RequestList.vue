<script setup lang="ts">
import type { ModelRequest } from '@shared/api/usage';
import { agentRoles } from '@shared/domain/vocabulary';
import { computed, ref } from 'vue';
import { locale, t } from '../../locales';
import { formatClock } from '../../locales/format';
import UiResource from '../../ui/UiResource.vue';
import SentDialog from '../context/SentDialog.vue';
import { type FigureRow, nameOf, spentCells, spentHeadings } from './figures';
import FigureTable from './FigureTable.vue';
import PageButtons from './PageButtons.vue';
import { usePages } from './pages';

/** It is fetched again when `revision` changes. */
const { taskId, revision } = defineProps<{ taskId?: string; revision?: number }>();
const pages = usePages(
  (broker, paging) => broker.call('usage.requests', { taskId, ...paging }),
  () => revision,
);
const opened = ref<number | null>(null);
const headings = computed(() => [
  ...(['when', 'purpose', 'model', 'status'] as const).map((name) => t(`usage.columns.${name}`)),
  ...spentHeadings(),
]);

function rowOf(request: ModelRequest): FigureRow {
  const { number, startedAt, purpose, httpStatus, errorCode, rawFile } = request;
  const day = new Date(startedAt).toLocaleDateString(locale.value, { month: 'short', day: 'numeric' });
  const status = errorCode ? t('usage.failed') : t('usage.succeeded');
  return {
    key: number,
    cells: [
      `${day} ${formatClock(startedAt)}`,
      t(`purposes.${purpose}`),
      nameOf(request),
      `${status} ${httpStatus ?? ''}`,
      ...spentCells(request),
    ],
    kind: errorCode ? 'failed' : undefined,
    hint: [errorCode, rawFile].filter(Boolean).join('\n') || undefined,
    open: taskId && agentRoles.some((role) => role === purpose) ? () => (opened.value = number) : undefined,
    to: !taskId && request.taskId ? `/tasks/${request.taskId}` : undefined,
  };
}
</script>

<template>
  <UiResource v-slot="{ value: { requests } }" :of="pages.page">
    <FigureTable
      v-if="requests.length"
      :label="t('usage.byRequest')"
      :headings
      :rows="requests.map(rowOf)"
      :text-columns="4"
    />
    <p v-else class="muted small">{{ t('usage.empty') }}</p>
    <PageButtons :pages />
  </UiResource>
  <SentDialog v-if="taskId && opened !== null" :task-id :number="opened" @close="opened = null" />
</template>

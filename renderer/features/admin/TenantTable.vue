<script setup lang="ts">
import type { TenantUse } from '@shared/api/queue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount, formatDollars } from '../../locales/format';
import type { FigureRow } from '../usage/figures';
import FigureTable from '../usage/FigureTable.vue';
import { measureNames, measures } from './measures';

const { tenants } = defineProps<{ tenants: TenantUse[] }>();

const periodColumns = measureNames.toReversed();
const headings = computed(() => [
  ...(['tenant', 'running', 'queued', 'today', 'budget'] as const).map((name) => t(`admin.${name}`)),
  ...periodColumns.map((name) => t(`admin.measures.${name}`)),
]);

function rowOf({ tenant, tasks, spentUsd, budgetUsd, exceeded, total }: TenantUse): FigureRow {
  const budget = budgetUsd === null ? '–' : formatDollars(budgetUsd);
  return {
    key: tenant,
    kind: exceeded ? 'failed' : undefined,
    cells: [
      tenant,
      `${formatCount(tasks.running)} / ${formatCount(tasks.limit)}`,
      formatCount(tasks.queued),
      formatDollars(spentUsd),
      exceeded ? t('admin.usedUp', { budget }) : budget,
      ...periodColumns.map((name) => measures[name].format(measures[name].of(total))),
    ],
  };
}
</script>

<template>
  <FigureTable :label="t('admin.byTenant')" :headings :rows="tenants.map(rowOf)" />
</template>

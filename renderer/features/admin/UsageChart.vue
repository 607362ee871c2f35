<script setup lang="ts">
import type { TenantsUsage } from '@shared/api/queue';
import { computed } from 'vue';
import { t } from '../../locales';
import { type Measure, measures } from './measures';

const DAY_MS = 24 * 60 * 60_000;

const { usage, dayCount, measure } = defineProps<{ usage: TenantsUsage; dayCount: number; measure: Measure }>();

/** Oldest first, with the days that have no use. The last is the server's today, whatever this clock says. */
const bars = computed(() => {
  const values = new Map(usage.days.map((row) => [row.day, measures[measure].of(row)]));
  const today = Date.parse(usage.tenants[0]?.day ?? '');
  return Array.from({ length: dayCount }, (_bar, index) => {
    const day = new Date(today - (dayCount - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, value: values.get(day) ?? 0 };
  });
});
const highest = computed(() => Math.max(...bars.value.map(({ value }) => value)));
const peak = computed(() => measures[measure].format(highest.value));
</script>

<template>
  <div class="stack tight">
    <div class="chart" role="img" :aria-label="t('admin.chart', { measure: t(`admin.measures.${measure}`), peak })">
      <div v-for="{ day, value } in bars" :key="day" class="day" :title="`${day}: ${measures[measure].format(value)}`">
        <div v-if="value > 0" class="column" :style="{ height: `${(value / highest) * 100}%` }" />
      </div>
    </div>
    <div class="row axis muted small">
      <span>{{ bars[0]?.day }}</span>
      <span>{{ t('admin.peak', { peak }) }}</span>
      <span>{{ bars.at(-1)?.day }}</span>
    </div>
  </div>
</template>

<style scoped>
.chart {
  display: flex;
  height: 112px;
  border-bottom: 1px solid var(--border-strong);
}

.day {
  display: flex;
  flex: 1;
  align-items: flex-end;
  justify-content: center;
  min-width: 0;

  &:hover {
    background: var(--hover);
  }
}

.column {
  width: 72%;
  min-height: 2px;
  border-radius: 2px 2px 0 0;
  background: var(--accent-fill);
}

.axis {
  justify-content: space-between;
  font-variant-numeric: tabular-nums;
}
</style>

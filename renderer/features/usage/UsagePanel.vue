<script setup lang="ts">
import type { TaskTotals } from '@shared/api/usage';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { type FigureRow, nameOf, totalsHeadings, totalsRow } from './figures';
import FigureTable from './FigureTable.vue';
import PageButtons from './PageButtons.vue';
import { usePages } from './pages';
import RequestList from './RequestList.vue';

const days = ref('30');
const periods = computed(() =>
  ['7', '30', '90', '365'].map((value) => ({ value, label: t('usage.days', { days: value }) })),
);
const summary = useFetched((broker) => broker.call('usage.summary', { days: Number(days.value) }), days);
const tasks = usePages((broker, paging) => broker.call('usage.tasks', paging));

function taskRow(task: TaskTotals): FigureRow {
  return { ...totalsRow([task.title], task), key: task.taskId, to: `/tasks/${task.taskId}`, hint: task.title };
}
</script>

<template>
  <section class="stack">
    <div class="row">
      <h2 class="grow">{{ t('usage.byDay') }}</h2>
      <UiSelect v-model="days" quiet :label="t('usage.period')" :options="periods" />
    </div>
    <UiResource v-slot="{ value }" :of="summary">
      <UiEmpty v-if="value.days.length === 0" :title="t('usage.empty')" />
      <template v-else>
        <FigureTable
          class="totals"
          :label="t('usage.byDay')"
          :headings="totalsHeadings(t('usage.columns.day'))"
          :rows="[
            ...value.days.map((row) => totalsRow([row.day], row)),
            { ...totalsRow([t('usage.total')], value.total), kind: 'total' },
          ]"
        />
        <FigureTable
          class="totals"
          :label="t('usage.byModel')"
          :headings="totalsHeadings(t('usage.columns.model'))"
          :rows="value.models.map((row, key) => ({ ...totalsRow([nameOf(row)], row), key, hint: row.model }))"
        />
        <p class="muted small">{{ t('usage.costHint') }}</p>
      </template>
    </UiResource>
  </section>
  <section class="stack">
    <h2>{{ t('usage.byTask') }}</h2>
    <UiResource v-slot="{ value }" :of="tasks.page">
      <FigureTable
        class="totals"
        v-if="value.tasks.length"
        :label="t('usage.byTask')"
        :headings="totalsHeadings(t('usage.columns.task'))"
        :rows="value.tasks.map(taskRow)"
      />
      <p v-else class="muted small">{{ t('tasks.none') }}</p>
      <PageButtons :pages="tasks" />
    </UiResource>
  </section>
  <section class="stack">
    <h2>{{ t('usage.byRequest') }}</h2>
    <RequestList />
  </section>
</template>

<style scoped>
/* The three tables have the same columns, which should stand under each other. */
.totals :deep(table) {
  table-layout: fixed;
}

.totals :deep(th:first-child) {
  width: 30%;
}
</style>

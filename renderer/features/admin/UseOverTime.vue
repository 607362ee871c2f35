<script setup lang="ts">
import type { TenantsUsage } from '@shared/api/queue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { totalsHeadings, totalsRow } from '../usage/figures';
import FigureTable from '../usage/FigureTable.vue';
import { type Measure, measureNames } from './measures';
import UsageChart from './UsageChart.vue';

/** No tenant can have this name. */
const ALL = '*';

const { all, dayCount } = defineProps<{ all: TenantsUsage; dayCount: number }>();
const tenant = ref(ALL);
const chosen = ref<Measure | null>(null);
const measure = computed({
  // Local models have no prices, and their cost would be an empty chart.
  get: (): Measure => chosen.value ?? (all.total.costUsd > 0 ? 'cost' : 'tokens'),
  set: (value: Measure) => (chosen.value = value),
});
const shown = useFetched(
  async (broker) =>
    tenant.value === ALL ? all : await broker.call('quota.usage', { days: dayCount, tenant: tenant.value }),
  tenant,
  () => all,
);

const tenantOptions = computed(() => [
  { value: ALL, label: t('admin.allTenants') },
  ...all.tenants.map(({ tenant: name }) => ({ value: name, label: name })),
]);
const measureOptions = computed(() => measureNames.map((value) => ({ value, label: t(`admin.measures.${value}`) })));
</script>

<template>
  <section class="stack">
    <div class="row">
      <h2 class="grow">{{ t('admin.overTime') }}</h2>
      <UiSelect
        v-if="all.tenants.length > 1 || tenant !== ALL"
        v-model="tenant"
        quiet
        :label="t('admin.tenant')"
        :options="tenantOptions"
      />
      <UiSelect v-model="measure" quiet :label="t('admin.measure')" :options="measureOptions" />
    </div>
    <UiResource v-slot="{ value: usage }" :of="shown">
      <UiEmpty v-if="usage.days.length === 0" :title="t('usage.empty')" />
      <template v-else>
        <UsageChart :usage :day-count :measure />
        <UiDisclosure>
          <template #summary>{{ t('admin.byDay') }}</template>
          <FigureTable
            :label="t('admin.byDay')"
            :headings="totalsHeadings(t('usage.columns.day'))"
            :rows="[
              ...usage.days.map((row) => totalsRow([row.day], row)),
              { ...totalsRow([t('usage.total')], usage.total), kind: 'total' },
            ]"
          />
        </UiDisclosure>
      </template>
    </UiResource>
  </section>
</template>

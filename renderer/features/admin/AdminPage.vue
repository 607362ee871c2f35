<script setup lang="ts">
import type { QueueStatus, TenantsUsage } from '@shared/api/queue';
import { RefreshCw } from '@lucide/vue';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { formatCount, formatDate, formatDollars } from '../../locales/format';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import TenantsAndTokens from '../tenants/TenantsAndTokens.vue';
import ServerLimit from './ServerLimit.vue';
import TenantTable from './TenantTable.vue';
import UseOverTime from './UseOverTime.vue';

/** Other tenants' tasks send this window no events. */
const POLL_MS = 5000;

interface Overview {
  queue: QueueStatus;
  usage: TenantsUsage;
  dayCount: number;
}

const days = ref('30');
const periods = computed(() =>
  ['7', '30', '90', '365'].map((value) => ({ value, label: t('usage.days', { days: value }) })),
);
const overview = useFetched(async (broker): Promise<Overview> => {
  const dayCount = Number(days.value);
  const [queue, usage] = await Promise.all([
    broker.call('queue.status', {}),
    broker.call('quota.usage', { days: dayCount }),
  ]);
  return { queue, usage, dayCount };
}, days);

// A refusal would only be repeated, and audited each time.
usePolling(overview, () => !overview.error && POLL_MS);

const sharing = useTemplateRef('sharing');
function refresh(): void {
  void overview.reload();
  void sharing.value?.reload();
}

function figuresOf({ queue, usage, dayCount }: Overview): { label: string; value: string; note?: string }[] {
  const { running, queued, limit } = queue.server ?? queue.own;
  return [
    { label: t('admin.running'), value: formatCount(running), note: t('admin.ofLimit', { limit }) },
    { label: t('admin.queued'), value: formatCount(queued) },
    {
      label: t('admin.spentToday'),
      value: formatDollars(usage.tenants.reduce((sum, { spentUsd }) => sum + spentUsd, 0)),
    },
    { label: t('admin.spentIn', { days: dayCount }), value: formatDollars(usage.total.costUsd) },
  ];
}

function warningsOf({ queue, usage }: Overview): string[] {
  const problems = [queue, ...usage.tenants].flatMap(({ problem }) => (problem === null ? [] : translate(problem)));
  const usedUp = usage.tenants
    .filter(({ exceeded }) => exceeded)
    .map(({ tenant, resetsAt }) => {
      const time = formatDate(resetsAt);
      return t('admin.exceeded', { tenant, time });
    });
  return [...problems, ...usedUp];
}
</script>

<template>
  <UiPage :title="t('admin.title')" :description="t('admin.description')">
    <template #actions>
      <UiSelect v-model="days" quiet :label="t('usage.period')" :options="periods" />
      <UiButton variant="quiet" :icon="RefreshCw" :label="t('admin.refresh')" @click="refresh" />
    </template>
    <UiResource v-slot="{ value }" :of="overview">
      <section class="stack">
        <dl class="figures">
          <div v-for="figure in figuresOf(value)" :key="figure.label">
            <dt class="muted small">{{ figure.label }}</dt>
            <dd>
              <span class="value">{{ figure.value }}</span>
              <span v-if="figure.note" class="muted small">{{ figure.note }}</span>
            </dd>
          </div>
        </dl>
        <UiCallout v-for="warning in warningsOf(value)" :key="warning" tone="warning">{{ warning }}</UiCallout>
        <ServerLimit v-if="value.queue.server" :limit="value.queue.server.limit" @changed="overview.reload" />
      </section>
      <UseOverTime :all="value.usage" :day-count="value.dayCount" />
      <section class="stack">
        <h2>{{ t('admin.byTenant') }}</h2>
        <TenantTable :tenants="value.usage.tenants" />
        <p class="muted small">{{ t('admin.budgetHint') }}</p>
      </section>
    </UiResource>
    <TenantsAndTokens ref="sharing" />
  </UiPage>
</template>

<style scoped>
.figures {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
  gap: 8px;
  margin: 0;

  & > div {
    padding: 10px 12px;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
  }

  & dd {
    display: flex;
    align-items: baseline;
    gap: 6px;
    margin: 0;
  }
}

.value {
  font-size: var(--text-xl);
  font-weight: 600;
  font-variant-numeric: tabular-nums;
}
</style>

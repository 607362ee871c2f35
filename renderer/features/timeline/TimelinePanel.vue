<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { type RowOrder, rowOrders } from '@shared/domain/timeline-facts';
import { type RowKind, rowKinds, type RowStatus, rowStatuses } from '@shared/domain/timeline-rows';
import { ArrowDownToLine, ChartNoAxesGantt } from '@lucide/vue';
import { computed, reactive, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import { translate } from '../../locales/received';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useCommands } from '../commands/registry';
import type { Timeline } from '../conversation/timeline';
import PanelBar from '../panel/PanelBar.vue';
import PanelFilter from '../panel/PanelFilter.vue';
import TimelineList from './TimelineList.vue';
import TimelineTotals from './TimelineTotals.vue';
import { useTimelineView } from './view';

const { task, timeline } = defineProps<{ task: Task; timeline: Timeline }>();
const unfiltered = {
  text: '',
  kind: 'all' as RowKind | 'all',
  status: 'all' as RowStatus | 'all',
  order: 'time' as RowOrder,
};
const form = reactive({ ...unfiltered });
const showsTotals = useStored('timeline.totals', true);
const [field, list] = [useTemplateRef('field'), useTemplateRef('list')];

const { view, requests } = useTimelineView(
  () => task,
  () => timeline.events.value,
  () => ({
    text: form.text,
    kinds: form.kind === 'all' ? [] : [form.kind],
    statuses: form.status === 'all' ? [] : [form.status],
    order: form.order,
  }),
);

const options = computed(() => {
  const all = { value: 'all' as const, label: t('timeline.all') };
  return {
    kinds: [all, ...rowKinds.map((value) => ({ value, label: t(`timeline.kinds.${value}`) }))],
    statuses: [all, ...rowStatuses.map((value) => ({ value, label: t(`timeline.statuses.${value}`) }))],
    orders: rowOrders.map((value) => ({ value, label: t(`timeline.orders.${value}`) })),
  };
});

const show = (only: Partial<typeof unfiltered> = {}): void => void Object.assign(form, unfiltered, only);

useCommands(() => {
  const actions = {
    filter: () => field.value?.focus(),
    failures: () => show({ status: 'failed' }),
    slowest: () => show({ order: 'duration' }),
    costliest: () => show({ order: 'tokens' }),
    clear: () => show(),
    toggleTotals: () => (showsTotals.value = !showsTotals.value),
    follow: () => list.value?.follow(),
  };
  return (Object.keys(actions) as (keyof typeof actions)[]).map((name) => ({
    id: `timeline.${name}`,
    group: t('panel.events'),
    title: t(`timeline.${name}`),
    run: actions[name],
  }));
});
</script>

<template>
  <PanelBar>
    <PanelFilter ref="field" v-model="form.text" :label="t('timeline.filter')" />
    <UiSelect v-model="form.kind" quiet :label="t('timeline.kind')" :options="options.kinds" />
    <UiSelect v-model="form.status" quiet :label="t('timeline.status')" :options="options.statuses" />
    <UiSelect v-model="form.order" quiet :label="t('timeline.order')" :options="options.orders" />
    <span class="grow" />
    <button
      v-if="requests.error"
      class="toned truncate"
      data-tone="danger"
      :title="translate(requests.error.message)"
      @click="requests.reload"
    >
      {{ t('timeline.noRequests') }}
    </button>
    <span v-if="view" class="muted fixed count">
      {{ t('timeline.count', { shown: formatCount(view.rows.length), all: formatCount(view.allCount) }) }}
    </span>
    <UiButton
      variant="quiet"
      :icon="ArrowDownToLine"
      :label="t('timeline.follow')"
      :disabled="form.order !== 'time'"
      @click="list?.follow()"
    />
    <UiButton
      variant="quiet"
      :icon="ChartNoAxesGantt"
      :label="t('timeline.toggleTotals')"
      :aria-pressed="showsTotals"
      @click="showsTotals = !showsTotals"
    />
  </PanelBar>
  <UiLoading v-if="!view" />
  <div v-else class="panes">
    <TimelineList v-if="view.rows.length > 0" ref="list" :key="view.order" :task :view />
    <UiEmpty v-else-if="view.allCount === 0" class="grow" :title="t('panel.noEvents')" />
    <UiEmpty v-else class="grow" :title="t('timeline.noMatch')">
      <UiButton @click="show()">{{ t('timeline.clear') }}</UiButton>
    </UiEmpty>
    <TimelineTotals v-if="showsTotals" :totals="view.totals" />
  </div>
</template>

<style scoped>
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.count {
  font-variant-numeric: tabular-nums;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { nameOf, totalsHeadings, totalsRow } from './figures';
import FigureTable from './FigureTable.vue';
import RequestList from './RequestList.vue';

const { task } = defineProps<{ task: Task }>();
const usage = useFetched(
  (broker) => broker.call('usage.task', { taskId: task.id }),
  () => task.id,
  () => task.sequence,
);
</script>

<template>
  <div class="scroll">
    <UiResource v-slot="{ value: { total, parts, debug } }" :of="usage">
      <div class="stack usage">
        <UiCallout v-if="debug" tone="warning">{{ t('rawRequests.warning') }}</UiCallout>
        <UiEmpty v-if="total.requests === 0" :title="t('usage.empty')" />
        <FigureTable
          v-else
          :label="t('usage.byRole')"
          :headings="totalsHeadings(t('usage.columns.purpose'), t('usage.columns.model'))"
          :rows="[
            ...parts.map((part, key) => ({ ...totalsRow([t(`purposes.${part.purpose}`), nameOf(part)], part), key })),
            { ...totalsRow([t('usage.total'), ''], total), kind: 'total' },
          ]"
          :text-columns="2"
        />
        <RequestList v-if="parts.length" :key="task.id" :task-id="task.id" :revision="task.sequence" />
      </div>
    </UiResource>
  </div>
</template>

<style scoped>
.usage {
  gap: 16px;
  padding: 8px 12px 12px;
}
</style>

<script setup lang="ts">
import { listAllAssets } from '@shared/api/asset-paging';
import { WHOLE_TASK_NAME } from '@shared/domain/asset-terms';
import type { Task } from '@shared/domain/task';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useFetched } from '../connection/fetched';
import { useSettled } from '../search/settled';
import AssetView from './AssetView.vue';
import { assetIcons, type ShownAsset, titleOf } from './shown';

/** A running task changes in bursts, and each would list its assets again. */
const QUIET_MS = 400;

const { task } = defineProps<{ task: Task }>();
const listing = useFetched(
  (broker) => listAllAssets(broker, task.id),
  useSettled(() => task.sequence, QUIET_MS),
);
const assets = computed((): ShownAsset[] => {
  const wholeTask: ShownAsset = {
    ...{ name: WHOLE_TASK_NAME, kind: 'wholeTask', label: '' },
    ...{ mediaType: 'text/markdown', time: task.updatedAt, bytes: null, keptFor: null },
  };
  return [wholeTask, ...(listing.value ?? [])];
});
const chosenName = ref(WHOLE_TASK_NAME);
const chosen = computed(() => assets.value.find(({ name }) => name === chosenName.value) ?? assets.value[0]);

/** The next one takes its place, so that several can be deleted in a row. */
async function onDeleted(): Promise<void> {
  const index = assets.value.findIndex(({ name }) => name === chosenName.value);
  chosenName.value = (assets.value[index + 1] ?? assets.value[index - 1])?.name ?? WHOLE_TASK_NAME;
  await listing.reload();
}
</script>

<template>
  <div class="fill assets">
    <div class="row bar">
      <h2 class="truncate grow" :title="task.title">{{ task.title }}</h2>
      <RouterLink class="link small fixed" :to="`/tasks/${task.id}`">{{ t('assets.openTask') }}</RouterLink>
    </div>
    <UiResource :of="listing">
      <UiVirtualList
        v-slot="{ item }"
        class="list"
        :items="assets"
        :row-height="28"
        :key-of="({ name }) => name"
        :label="t('assets.title')"
      >
        <button
          class="row item"
          :aria-current="item.name === chosen?.name"
          :title="`${titleOf(item)} · ${item.name}`"
          @click="chosenName = item.name"
        >
          <component :is="assetIcons[item.kind]" class="muted" />
          <span v-if="item.kind === 'log'" class="muted code fixed">{{ item.name.replace(/\D/g, '') }}</span>
          <span class="truncate grow" :class="{ code: item.kind === 'log' }">{{ titleOf(item) }}</span>
          <span v-if="item.bytes !== null" class="muted small fixed">{{ formatSize(item.bytes) }}</span>
        </button>
      </UiVirtualList>
    </UiResource>
  </div>
  <AssetView v-if="chosen" :key="chosen.name" :task :asset="chosen" @deleted="onDeleted" />
</template>

<style scoped>
.assets {
  flex: 0 0 clamp(200px, 22%, 320px);
  border-right: 1px solid var(--border);
}

.bar {
  height: var(--strip-height);
  padding-inline: 14px 12px;
}

.list {
  padding: 6px;
}
</style>

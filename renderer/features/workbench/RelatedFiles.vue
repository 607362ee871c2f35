<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Files } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { codeAddress } from '../code/address';
import { useFetched } from '../connection/fetched';
import PathLabel from '../search/PathLabel.vue';

const FILES_SHOWN = 20;

const { task } = defineProps<{ task: Task }>();
const { projectId } = task;
const ranked = useFetched(async (broker) =>
  task.goal.trim() ? broker.call('search.context', { projectId, text: task.goal, limit: FILES_SHOWN }) : [],
);
</script>

<template>
  <UiResource v-slot="{ value: files }" :of="ranked">
    <UiEmpty v-if="files.length === 0" :icon="Files" :title="t('pane.noRelated')" :hint="t('pane.noRelatedHint')" />
    <ol v-else class="scroll files">
      <li v-for="{ path, reason, ranges } in files" :key="path">
        <RouterLink class="item stack tight" :to="codeAddress({ projectId }, { path, ...ranges[0] })">
          <span class="row"><PathLabel :path /></span>
          <span class="muted small truncate" :title="translate(reason)">{{ translate(reason) }}</span>
        </RouterLink>
      </li>
    </ol>
  </UiResource>
</template>

<style scoped>
.files {
  padding: 6px 8px;
}

.item.stack {
  gap: 0;
  height: auto;
  padding-block: 5px;
}
</style>

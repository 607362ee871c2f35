<script setup lang="ts">
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import type { Run } from '../conversation/entries';
import ProgressIcon from '../conversation/ProgressIcon.vue';
import CommandOutput from './CommandOutput.vue';

const { runs } = defineProps<{ taskId: string; runs: Run[] }>();
const newestFirst = computed(() => runs.toReversed());
/** Null follows the newest run. */
const pinnedId = ref<string | null>(null);
const chosen = computed(() => runs.find(({ runId }) => runId === pinnedId.value) ?? runs.at(-1));
</script>

<template>
  <UiEmpty v-if="!chosen" :title="t('panel.noCommands')" />
  <div v-else class="panes">
    <UiVirtualList
      v-slot="{ item }"
      class="runs"
      :items="newestFirst"
      :row-height="28"
      :key-of="({ runId }) => runId"
      :label="t('panel.commands')"
    >
      <button
        class="row item"
        :aria-current="item === chosen"
        :title="`${item.command} · ${t(`progress.${item.progress}`)}`"
        @click="pinnedId = item === runs.at(-1) ? null : item.runId"
      >
        <ProgressIcon :progress="item.progress" /><code class="truncate">{{ item.command }}</code>
      </button>
    </UiVirtualList>
    <div class="fill"><CommandOutput :key="chosen.runId" :task-id :run="chosen" /></div>
  </div>
</template>

<style scoped>
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.runs {
  flex: 0 0 min(240px, 30%);
  padding: 6px 8px;
  border-right: 1px solid var(--border);
}
</style>

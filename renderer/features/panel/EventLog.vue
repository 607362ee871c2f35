<script setup lang="ts">
import type { TaskEvent } from '@shared/domain/events';
import { computed, shallowRef } from 'vue';
import { t } from '../../locales';
import { formatClock } from '../../locales/format';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';

/** More than a row can show at any width. */
const ROW_CHARACTERS = 300;

const { events } = defineProps<{ events: readonly TaskEvent[] }>();
const newestFirst = computed(() => events.toReversed());
const chosen = shallowRef<TaskEvent | null>(null);

function summarise({ version, taskId, sequence, time, type, ...fields }: TaskEvent): string {
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return pairs.join(' ').slice(0, ROW_CHARACTERS);
}
</script>

<template>
  <UiEmpty v-if="events.length === 0" :title="t('panel.noEvents')" />
  <div v-else class="panes">
    <UiVirtualList
      v-slot="{ item }"
      class="events"
      :items="newestFirst"
      :row-height="22"
      :key-of="({ sequence }) => sequence"
      :label="t('panel.events')"
    >
      <button class="row item code" :aria-current="item === chosen" @click="chosen = item === chosen ? null : item">
        <span class="muted fixed sequence">{{ item.sequence }}</span>
        <time class="muted fixed" :datetime="item.time">{{ formatClock(item.time) }}</time>
        <span class="fixed type">{{ item.type }}</span>
        <span class="muted truncate">{{ summarise(item) }}</span>
      </button>
    </UiVirtualList>
    <pre v-if="chosen" class="scroll verbatim details" tabindex="0">{{ JSON.stringify(chosen, null, 2) }}</pre>
  </div>
</template>

<style scoped>
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.events {
  padding: 6px 8px;
}

.item {
  gap: 12px;
  height: 22px;
  overflow: hidden;
}

.sequence {
  min-width: 3ch;
  text-align: end;
}

.type {
  width: 19ch;
}

.details {
  flex: 0 0 42%;
  padding: 8px 12px;
  border-left: 1px solid var(--border);
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, nextTick, shallowReactive, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import RowDetails from './RowDetails.vue';
import RowSummary from './RowSummary.vue';
import type { TimelineView } from './view';

/** Of a row that is not expanded. */
const ROW_PIXELS = 24;
/** Rows drawn beyond each edge, so that the keyboard always has a next row to move to. */
const OVERSCAN_ROWS = 4;

const { view } = defineProps<{ task: Task; view: TimelineView }>();
const viewport = useTemplateRef('viewport');
const expanded = shallowReactive(new Set<string>());
let isFollowing = view.order === 'time';
let lastScrollTop = 0;

const virtualizer = useVirtualizer(
  computed(() => {
    const { rows } = view;
    return {
      count: rows.length,
      getScrollElement: () => viewport.value,
      getItemKey: (index: number) => rows[index]?.key ?? index,
      estimateSize: () => ROW_PIXELS,
      overscan: OVERSCAN_ROWS,
    };
  }),
);
const shown = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const row = view.rows[index];
    return row ? [{ row, index, start }] : [];
  }),
);
const height = computed(() => virtualizer.value.getTotalSize());
const measure = (element: unknown): void => virtualizer.value.measureElement(element as Element | null);

function follow(): void {
  isFollowing = view.order === 'time';
  if (isFollowing) viewport.value?.scrollTo({ top: height.value });
}

/** A list that grows moves its end away too, so only a move upwards lets go. */
function onScroll(event: Event): void {
  const { scrollTop, scrollHeight, clientHeight } = event.target as HTMLElement;
  if (scrollHeight - scrollTop - clientHeight < 2) isFollowing = view.order === 'time';
  else if (scrollTop < lastScrollTop) isFollowing = false;
  lastScrollTop = scrollTop;
}

function setExpanded(key: string, isExpanded: boolean): void {
  isFollowing = false;
  expanded[isExpanded ? 'add' : 'delete'](key);
}

async function focusRow(index: number): Promise<void> {
  const find = (): HTMLElement | null | undefined => viewport.value?.querySelector(`[data-index="${index}"] > button`);
  if (!view.rows[index]) return;
  if (!find()) {
    virtualizer.value.scrollToIndex(index);
    await new Promise(requestAnimationFrame);
    await nextTick();
  }
  find()?.focus();
}

watch([viewport, height], () => isFollowing && follow(), { flush: 'post' });
defineExpose({ follow });
</script>

<template>
  <div ref="viewport" class="scroll" @scroll.passive="onScroll">
    <ul :aria-label="t('panel.events')" :style="{ height: `${height}px` }">
      <li
        v-for="{ row, index, start } in shown"
        :key="row.key"
        :ref="measure"
        :data-index="index"
        :aria-posinset="index + 1"
        :aria-setsize="view.rows.length"
        :style="{ top: `${start}px` }"
      >
        <RowSummary
          :row
          :clock="view.clock"
          :most-tokens="view.mostTokens"
          :aria-expanded="expanded.has(row.key)"
          @click="setExpanded(row.key, !expanded.has(row.key))"
          @keydown.right.exact.prevent="setExpanded(row.key, true)"
          @keydown.left.exact.prevent="setExpanded(row.key, false)"
          @keydown.up.exact.prevent="focusRow(index - 1)"
          @keydown.down.exact.prevent="focusRow(index + 1)"
          @keydown.home.prevent="focusRow(0)"
          @keydown.end.prevent="focusRow(view.rows.length - 1)"
        />
        <RowDetails v-if="expanded.has(row.key)" :task :row />
      </li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  position: relative;
  container-type: inline-size;
}

li {
  position: absolute;
  inset-inline: 8px;
}
</style>

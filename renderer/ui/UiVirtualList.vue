<script setup lang="ts" generic="Item">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, useTemplateRef, watch } from 'vue';
import { createRowPool } from './row-pool';

/** Rows drawn beyond each edge, so that the keyboard always has a next row to move to. */
const OVERSCAN_ROWS = 10;

const { items, rowHeight, keyOf, kindOf, inSight } = defineProps<{
  items: readonly Item[];
  /** In pixels. */
  rowHeight: number;
  keyOf: (item: Item) => string | number;
  /** For rows without state or focus, whose elements the next row of their kind may take over. */
  kindOf?: (item: Item) => string | undefined;
  label: string;
  /** The index of a row to scroll to. */
  inSight?: number;
}>();
defineSlots<{ default(props: { item: Item }): unknown }>();

const viewport = useTemplateRef('viewport');
const virtualizer = useVirtualizer(
  computed(() => ({
    count: items.length,
    getScrollElement: () => viewport.value,
    estimateSize: () => rowHeight,
    overscan: OVERSCAN_ROWS,
  })),
);
const pool = createRowPool();
const rows = computed(() => {
  const shown = virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const item = items[index];
    return item === undefined ? [] : [{ item, index, start, key: keyOf(item), kind: kindOf?.(item) }];
  });
  const slots = kindOf && pool(shown);
  return slots ? shown.map((row, at) => ({ ...row, key: slots[at] })) : shown;
});

watch([viewport, () => inSight], () => inSight !== undefined && virtualizer.value.scrollToIndex(inSight), {
  flush: 'post',
});

function moveFocus(event: KeyboardEvent, direction: 'previousElementSibling' | 'nextElementSibling'): void {
  (event.target as HTMLElement).closest('li')?.[direction]?.querySelector<HTMLElement>('a, button')?.focus();
}
</script>

<template>
  <div ref="viewport" class="scroll">
    <ul
      :aria-label="label"
      :style="{ height: `${items.length * rowHeight}px` }"
      @keydown.up.prevent="moveFocus($event, 'previousElementSibling')"
      @keydown.down.prevent="moveFocus($event, 'nextElementSibling')"
    >
      <li
        v-for="{ item, index, start, key } in rows"
        :key
        :aria-posinset="index + 1"
        :aria-setsize="items.length"
        :style="{ top: `${start}px`, height: `${rowHeight}px` }"
      >
        <slot :item />
      </li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  position: relative;
}

li {
  position: absolute;
  inset-inline: 0;
}
</style>

<script setup lang="ts">
import type { Match } from '@shared/domain/search';
import { computed } from 'vue';
import { t } from '../../locales';
import UiSpinner from '../../ui/UiSpinner.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import MarkedText from './MarkedText.vue';
import PathLabel from './PathLabel.vue';

/** `index` is that of the match, or of the file's first one. */
type Row = { index: number } & ({ kind: 'file' | 'match'; match: Match } | { kind: 'more' });

const {
  matches,
  hasMore,
  selected,
  lead = 28,
} = defineProps<{
  matches: readonly Match[];
  hasMore: boolean;
  selected: number;
  /** The characters shown before a match: few enough that it is in sight in a narrow column. */
  lead?: number;
}>();
const emit = defineEmits<{ select: [index: number]; reachEnd: [] }>();

const rows = computed(() => {
  const all: Row[] = [];
  matches.forEach((match, index) => {
    if (match.path !== matches[index - 1]?.path) all.push({ kind: 'file', index, match });
    all.push({ kind: 'match', index, match });
  });
  if (hasMore) all.push({ kind: 'more', index: matches.length });
  return all;
});
const rowInSight = computed(() =>
  selected <= 0 ? 0 : rows.value.findIndex(({ kind, index }) => kind === 'match' && index === selected),
);

function excerptOf({ text, column, length, textColumn = 1 }: Match): InstanceType<typeof MarkedText>['$props'] {
  const before = text.slice(0, column - textColumn).trimStart();
  const kept = before.length > lead ? `…${[...before].slice(-lead).join('')}` : before;
  return {
    text: kept + text.slice(column - textColumn),
    isMarked: (at) => at >= kept.length && at < kept.length + length,
  };
}
</script>

<template>
  <UiVirtualList
    v-slot="{ item: row }"
    class="matches"
    tabindex="-1"
    :items="rows"
    :row-height="24"
    :key-of="({ kind, index }) => kind + index"
    :kind-of="({ kind }) => (kind === 'more' ? undefined : kind)"
    :label="t('search.matches')"
    :in-sight="rowInSight"
  >
    <p v-if="row.kind === 'more'" class="row muted small more" @vue:mounted="emit('reachEnd')">
      <UiSpinner />{{ t('search.searching') }}
    </p>
    <button
      v-else
      type="button"
      class="row item"
      tabindex="-1"
      :aria-current="row.kind === 'match' && row.index === selected"
      @click="emit('select', row.index)"
    >
      <PathLabel v-if="row.kind === 'file'" :path="row.match.path" />
      <template v-else>
        <span class="fixed muted code number">{{ row.match.line }}</span>
        <span class="truncate code text"><MarkedText v-bind="excerptOf(row.match)" /></span>
      </template>
    </button>
  </UiVirtualList>
</template>

<style scoped>
.matches {
  padding-inline: 6px;
}

.item,
.more {
  height: 24px;
  padding-inline: 8px;
}

.number {
  min-width: 4ch;
  text-align: end;
}

.text {
  white-space: pre;
  tab-size: 1;
}
</style>

<script setup lang="ts">
import type { Outline } from '@shared/domain/search';
import { computed } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { type Broker, useFetched } from '../connection/fetched';
import type { Place, Where } from './places';
import SymbolIcon from './SymbolIcon.vue';

/** Only generated files have more. */
const MAX_SYMBOLS = 5000;
const INDENT = { pixels: 10, maxDepth: 5 };

const {
  where,
  place,
  version = '',
} = defineProps<{
  where: Where;
  place: Place;
  /** Differs when the file has changed. */
  version?: string;
}>();
defineEmits<{ choose: [place: Place] }>();

async function load(broker: Broker): Promise<Outline & { path: string }> {
  const file = { ...where, path: place.path };
  const whole = await broker.call('search.outline', file);
  while (whole.truncated && whole.symbols.length < MAX_SYMBOLS) {
    const page = await broker.call('search.outline', { ...file, offset: whole.symbols.length });
    whole.symbols.push(...page.symbols);
    whole.truncated = page.truncated && page.symbols.length > 0;
  }
  return { ...whole, path: file.path };
}

const outline = useFetched(
  load,
  () => place.path,
  () => where.taskId,
  () => version,
);
const isNotIndexed = computed(() =>
  ['INVALID_INPUT', 'SENSITIVE_FILE_ACCESS_DENIED'].includes(outline.error?.code ?? ''),
);
const rows = computed(() => outline.value?.symbols.map((symbol, index) => ({ ...symbol, index })) ?? []);
const innermost = computed(() => {
  const { line = 0 } = place;
  return rows.value.findLast((symbol) => symbol.line <= line && line <= symbol.endLine)?.index;
});
</script>

<template>
  <aside class="fill" :aria-label="t('search.outline.title')">
    <h2 class="caption heading">{{ t('search.outline.title') }}</h2>
    <UiEmpty v-if="isNotIndexed" :title="t('editor.noOutline')" />
    <UiResource v-else v-slot="{ value: { path, imports, truncated } }" :of="outline">
      <UiEmpty v-if="rows.length === 0" :title="t('search.outline.none')" />
      <UiVirtualList
        v-else
        :key="path"
        v-slot="{ item: { name, kind, line, endLine, depth, index } }"
        class="symbols"
        :items="rows"
        :row-height="24"
        :key-of="({ index }) => index"
        :label="t('search.outline.title')"
        :in-sight="innermost"
      >
        <button
          type="button"
          class="row item small"
          :style="{ paddingLeft: `${6 + Math.min(depth, INDENT.maxDepth) * INDENT.pixels}px` }"
          :title="name"
          :tabindex="index === (innermost ?? 0) ? 0 : -1"
          :aria-current="index === innermost"
          @click="$emit('choose', { path, line, endLine })"
        >
          <SymbolIcon :kind /><span class="truncate">{{ name }}</span>
        </button>
      </UiVirtualList>
      <p v-if="truncated" class="muted small foot">{{ t('search.outline.truncated') }}</p>
      <UiDisclosure v-if="imports.length" class="foot">
        <template #summary>
          <span class="grow muted small">{{ t('search.outline.imports', { count: imports.length }) }}</span>
        </template>
        <ul class="imports">
          <li v-for="(name, index) in imports" :key="index" class="code truncate" :title="name">{{ name }}</li>
        </ul>
      </UiDisclosure>
    </UiResource>
  </aside>
</template>

<style scoped>
.heading {
  padding: 10px 12px 6px;
}

.symbols {
  padding-inline: 6px;
}

.symbols .item {
  gap: 6px;
  height: 24px;
}

.foot {
  padding: 4px 12px;
  border-top: 1px solid var(--border);
}

.imports {
  max-height: 30vh;
  overflow: auto;
  scrollbar-width: thin;
}
</style>

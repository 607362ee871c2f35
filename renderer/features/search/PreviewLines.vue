<script setup lang="ts">
import type { Preview } from '@shared/domain/search';
import { computed, shallowRef, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import MarkedText from './MarkedText.vue';
import type { Place, Where } from './store';

/** A preview holds this many lines on each side of the one that is asked for. */
const LINES_AROUND = 40;
const TAB_WIDTH = 4;
const MAX_HANGING_TABS = 6;

const { where, place, first } = defineProps<{ where: Where; place: Place; first: Preview }>();
const { broker } = useConnection();
const extending = useAction();
const viewport = useTemplateRef('viewport');

const numbered = ({ firstLine, lines }: Preview): { line: number; text: string }[] =>
  lines.map((text, index) => ({ line: firstLine + index, text }));
const rows = shallowRef(numbered(first));
const firstLine = computed(() => rows.value[0]?.line ?? 1);
const lastLine = computed(() => rows.value.at(-1)?.line ?? 0);

async function extend(towards: number): Promise<void> {
  const known = rows.value;
  const more = numbered(
    await broker.call('search.preview', { ...where, path: place.path, line: Math.max(1, towards) }),
  );
  if (rows.value !== known) return;
  const [above, below] = [
    more.filter(({ line }) => line < firstLine.value),
    more.filter(({ line }) => line > lastLine.value),
  ];
  rows.value = [...above, ...known, ...below];
}

/** In characters: a wrapped line goes on deeper than it began, and at a tab stop, so that its own tabs keep their width. */
function hangOf(text: string): number {
  const indent = text.slice(0, text.length - text.trimStart().length).replaceAll('\t', ' '.repeat(TAB_WIDTH));
  return TAB_WIDTH * Math.min(Math.ceil(indent.length / TAB_WIDTH) + 1, MAX_HANGING_TABS);
}

function isMarked(position: number): boolean {
  const { column = 1, length = 0 } = place;
  return position >= column - 1 && position < column - 1 + length;
}

watch(
  () => first,
  () => (rows.value = numbered(first)),
);
watch(
  [viewport, () => first],
  () => {
    // Not `scrollIntoView`, which also shifts the panes around this one.
    const top = viewport.value?.querySelector<HTMLElement>('[aria-current=true]')?.offsetTop ?? 0;
    viewport.value?.scrollTo({ top: top - viewport.value.clientHeight / 3 });
  },
  { flush: 'post' },
);
</script>

<template>
  <div ref="viewport" class="scroll lines" data-preview tabindex="0" role="group" :aria-label="place.path">
    <UiButton
      v-if="firstLine > 1"
      class="small"
      variant="quiet"
      @click="extending.run(() => extend(firstLine - 1 - LINES_AROUND))"
    >
      {{ t('search.preview.above') }}
    </UiButton>
    <div class="code text">
      <div
        v-for="{ line, text } in rows"
        :key="line"
        class="line"
        :class="{ within: place.line && line >= place.line && line <= (place.endLine ?? 0) }"
        :style="{ '--hang': `${hangOf(text)}ch` }"
        :data-line="line"
        :aria-current="line === place.line"
      >
        <MarkedText v-if="line === place.line" :text :is-marked />
        <template v-else>{{ text }}</template>
      </div>
    </div>
    <UiButton
      v-if="lastLine < first.lineCount"
      class="small"
      variant="quiet"
      @click="extending.run(() => extend(lastLine + 1 + LINES_AROUND))"
    >
      {{ t('search.preview.below') }}
    </UiButton>
    <UiError v-if="extending.error" :error="extending.error" />
  </div>
</template>

<style scoped>
.lines {
  position: relative;
  padding-block: 6px;
}

.lines > .button {
  margin-left: 45px;
}

.text {
  line-height: 19px;
  tab-size: 4;
}

.line {
  position: relative;
  min-height: 19px;
  padding: 0 12px 0 calc(56px + var(--hang));
  text-indent: calc(-1 * var(--hang));
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

/* Drawn, and not text, so that copying lines leaves their numbers out. */
.line::before {
  position: absolute;
  left: 0;
  width: 44px;
  color: var(--text-muted);
  text-align: end;
  text-indent: 0;
  content: attr(data-line);
}

.within {
  box-shadow: inset 2px 0 var(--accent);
}

.line[aria-current='true'] {
  background: color-mix(in srgb, var(--accent) 10%, transparent);
}
</style>

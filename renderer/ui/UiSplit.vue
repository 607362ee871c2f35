<script setup lang="ts">
import 'splitpanes/dist/splitpanes.css';
import { Pane, Splitpanes, type SplitpanesResizedPayload } from 'splitpanes';
import { useTemplateRef } from 'vue';
import { t } from '../locales';
import { useStored } from './stored';
import UiBoundary from './UiBoundary.vue';

const {
  name,
  initial,
  min = 20,
  max = 80,
} = defineProps<{
  /** What the size is stored as. */
  name: string;
  /** The first pane's share in percent, as are `min` and `max`. */
  initial: number;
  min?: number;
  max?: number;
  stacked?: boolean;
  /** Shrinks the second pane to its content. */
  collapsed?: boolean;
  /** A pane that is out of sight, and keeps its state. */
  hiddenPane?: 'first' | 'second';
}>();
const size = useStored(`size.${name}`, initial);

const split = useTemplateRef('split');

/** The library makes the divider itself, and tells a screen reader nothing of it. */
function describeDivider(): void {
  const divider = (split.value?.$el as HTMLElement | undefined)?.querySelector(':scope > [role=separator]');
  if (!divider) return;
  const [ariaValueMin, ariaValueNow, ariaValueMax] = [min, Math.round(size.value), max].map(String);
  Object.assign(divider, { ariaLabel: t('frame.resize'), ariaValueMin, ariaValueNow, ariaValueMax });
}

function remember({ event, panes }: SplitpanesResizedPayload): void {
  if (event && panes[0]) size.value = panes[0].size;
  describeDivider();
}
</script>

<template>
  <Splitpanes
    ref="split"
    class="split"
    :class="[{ collapsed }, hiddenPane && `without-${hiddenPane}`]"
    :horizontal="stacked"
    :maximize-panes="false"
    :keyboard-step="2"
    @ready="describeDivider"
    @resized="remember"
  >
    <Pane :size :min-size="min" :max-size="max">
      <UiBoundary><slot name="first" /></UiBoundary>
    </Pane>
    <Pane :size="100 - size">
      <UiBoundary><slot name="second" /></UiBoundary>
    </Pane>
  </Splitpanes>
</template>

<style>
.split.splitpanes {
  flex: 1;
  min-width: 0;
  min-height: 0;

  & > .splitpanes__pane {
    display: flex;
    flex-direction: column;
    transition: none;
    will-change: auto;
  }

  & > .splitpanes__splitter {
    position: relative;
    z-index: 10;
    flex: none;
    background: var(--border);
  }

  /* The line is one pixel wide, and this is what the pointer catches. Any longer, and its parent could scroll. */
  & > .splitpanes__splitter::after {
    position: absolute;
    inset: 0 -3px;
    content: '';
  }

  &.splitpanes--horizontal > .splitpanes__splitter::after {
    inset: -3px 0;
  }

  & > .splitpanes__splitter:is(:hover, :focus-visible) {
    background: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }

  &.collapsed > .splitpanes__splitter {
    visibility: hidden;
  }

  &.collapsed > .splitpanes__pane:first-child {
    flex: 1;
  }

  &:is(.without-first, .without-second) > .splitpanes__splitter,
  &.without-first > .splitpanes__pane:first-child,
  &.without-second > .splitpanes__pane:last-child {
    display: none;
  }

  &:is(.without-first, .without-second) > .splitpanes__pane {
    flex: 1;
  }

  /* The library sets sizes inline. */
  &.collapsed > .splitpanes__pane:last-child {
    flex: none;
    height: auto !important;
    box-shadow: 0 -1px var(--border);
  }
}
</style>

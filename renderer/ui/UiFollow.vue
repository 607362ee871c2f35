<script setup lang="ts">
import { onMounted, onUnmounted, useTemplateRef } from 'vue';

/** A reader this close to the end is still taken to be following it. */
const END_SLACK_PIXELS = 24;
const TOP_MARGIN_PIXELS = 12;

const viewport = useTemplateRef('viewport');
const content = useTemplateRef('content');
const following = defineModel<boolean>('following', { default: true });
let last = { scrollTop: 0, scrollHeight: 0 };
let revealed: HTMLElement | undefined;

function scrollToEnd(): void {
  following.value = true;
  viewport.value?.scrollTo({ top: viewport.value.scrollHeight });
}

// Only the reader's own move upwards lets go. Content that changes its height moves the view too.
function onScroll(event: Event): void {
  const { scrollTop, scrollHeight, clientHeight } = event.target as HTMLElement;
  if (scrollHeight - scrollTop - clientHeight <= END_SLACK_PIXELS) following.value = true;
  else if (scrollTop < last.scrollTop && scrollHeight === last.scrollHeight) following.value = false;
  last = { scrollTop, scrollHeight };
}

/** While text streams in, the height changes too often for `onScroll` to recognise the reader. */
function onWheel({ deltaY }: WheelEvent): void {
  if (deltaY < 0 && viewport.value?.scrollTop) following.value = false;
}

/** What the reader unfolds should stay under the pointer. */
function onClick(event: Event): void {
  const scrolls = viewport.value && viewport.value.scrollHeight > viewport.value.clientHeight;
  if (scrolls && (event.target as HTMLElement).closest('[aria-expanded="false"]')) following.value = false;
}

/** Stops short of the end where going on would push the start of a `data-read-from-top` element out of view. */
function follow(): void {
  if (!following.value || !viewport.value) return;
  const tall = viewport.value.querySelector<HTMLElement>('[data-read-from-top]');
  if (!tall || tall === revealed || tall.offsetHeight <= viewport.value.clientHeight) return scrollToEnd();
  revealed = tall;
  following.value = false;
  viewport.value.scrollTop +=
    tall.getBoundingClientRect().top - viewport.value.getBoundingClientRect().top - TOP_MARGIN_PIXELS;
}

const observer = new ResizeObserver(follow);
onMounted(() => [viewport.value, content.value].forEach((element) => element && observer.observe(element)));
onUnmounted(() => observer.disconnect());
defineExpose({ scrollToEnd });
</script>

<template>
  <div
    ref="viewport"
    class="scroll"
    :class="{ following }"
    tabindex="0"
    @scroll.passive="onScroll"
    @wheel.passive="onWheel"
    @click.capture="onClick"
  >
    <div ref="content"><slot /></div>
  </div>
</template>

<style scoped>
/* Holding the view on an old line, as earlier ones are dropped, would look like a move upwards. */
.following {
  overflow-anchor: none;
}
</style>

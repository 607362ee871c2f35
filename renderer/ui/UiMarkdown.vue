<script setup lang="ts">
import { inject, onUnmounted, useTemplateRef, watchPostEffect } from 'vue';
import { placeLinkerKey, renderMarkdown } from './markdown';
import { type Cut, nextCut } from './markdown-pieces';

/** This many characters are drawn in a few milliseconds. */
const FRAME_LENGTH = 3000;

const { text } = defineProps<{ text: string }>();
const root = useTemplateRef('root');
const addressOf = inject(placeLinkerKey, null);

// A reply that streams only grows, so all that lies before the last cut is drawn once.
let settled = '';
let cut: Cut = { at: 0, head: '' };
let openNodes: Node[] = [];
let frame = 0;

function draw(): void {
  cancelAnimationFrame(frame);
  const [element, whole] = [root.value, text];
  if (!element) return;
  if (!whole.startsWith(settled)) {
    element.replaceChildren();
    [settled, cut, openNodes] = ['', { at: 0, head: '' }, []];
  }
  for (const node of openNodes.splice(0)) element.removeChild(node);
  // At least one piece a frame, and the rest with it if that is the last.
  for (const from = cut.at; ;) {
    const next = nextCut(whole, cut);
    if (next && cut.at > from && next.at - from > FRAME_LENGTH) break;
    const fragment = renderMarkdown(cut.head + whole.slice(cut.at, next?.at), addressOf);
    if (cut.head) fragment?.firstElementChild?.classList.add('continued');
    if (!next) openNodes = [...(fragment?.childNodes ?? [])];
    element.append(fragment ?? '');
    if (!next) return;
    [settled, cut] = [whole.slice(0, next.at), next];
  }
  frame = requestAnimationFrame(draw);
}

watchPostEffect(draw);
onUnmounted(() => cancelAnimationFrame(frame));
</script>

<template>
  <div ref="root" class="markdown" />
</template>

<style>
.markdown {
  min-width: 0;
  line-height: 1.6;
  overflow-wrap: anywhere;

  & > :where(:not(:first-child)),
  & :is(li, blockquote) > :where(:not(:first-child)) {
    margin-top: 8px;
  }

  & :is(h1, h2) {
    font-size: var(--text-lg);
  }

  & > :is(h1, h2, h3, h4):where(:not(:first-child)) {
    margin-top: 14px;
  }

  & :is(ul, ol) {
    padding-left: 20px;
    list-style: revert;
  }

  & li::marker {
    color: var(--text-muted);
  }

  & a[href] {
    color: var(--accent);
    text-decoration: underline;
    text-underline-offset: 2px;
  }

  & :not(pre) > code {
    padding: 1px 4px;
    border-radius: var(--radius-sm);
    background: var(--selected);
  }

  & pre {
    padding: 10px 12px;
    overflow-x: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--sunken);
  }

  /* The parts of a long code block read as one. */
  & pre:has(+ pre.continued) {
    padding-bottom: 0;
    border-bottom: 0;
    border-end-start-radius: 0;
    border-end-end-radius: 0;
  }

  & pre.continued {
    margin-top: 0;
    padding-top: 0;
    border-top: 0;
    border-start-start-radius: 0;
    border-start-end-radius: 0;
  }

  & blockquote {
    margin-inline: 0;
    margin-bottom: 0;
    padding-left: 12px;
    border-left: 2px solid var(--border-strong);
    color: var(--text-muted);
  }

  & table {
    display: block;
    overflow-x: auto;
    border-collapse: collapse;
    overflow-wrap: normal;
  }

  & :is(th, td) {
    padding: 4px 10px;
    border: 1px solid var(--border);
    text-align: start;
  }

  & hr {
    border: 0;
    border-top: 1px solid var(--border);
  }
}
</style>

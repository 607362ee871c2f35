<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import { renderMarkdown } from './markdown';

const { text } = defineProps<{ text: string }>();
const root = useTemplateRef('root');
watchPostEffect(() => root.value?.replaceChildren(renderMarkdown(text) ?? ''));
</script>

<template>
  <div ref="root" class="markdown" />
</template>

<style>
.markdown {
  min-width: 0;
  line-height: 1.6;
  overflow-wrap: anywhere;

  & > * + *,
  & :is(li, blockquote) > * + * {
    margin-top: 8px;
  }

  & :is(h1, h2) {
    font-size: var(--text-lg);
  }

  & > * + :is(h1, h2, h3, h4) {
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

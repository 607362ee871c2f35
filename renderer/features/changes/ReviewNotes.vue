<script setup lang="ts">
import type { Review } from '@shared/domain/review';
import { t } from '../../locales';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import { notesOf } from './review-notes';

defineProps<{ review: Review }>();
</script>

<template>
  <div v-for="{ kind, items } in notesOf(review)" :key="kind" class="stack tight">
    <h3 class="caption">{{ t(`notes.headings.${kind}`) }}</h3>
    <ul :aria-label="t(`notes.headings.${kind}`)">
      <li v-for="(text, index) in items" :key="index"><UiMarkdown :text /></li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  padding-left: 20px;
  list-style: disc;
}

li::marker {
  color: var(--text-muted);
}
</style>

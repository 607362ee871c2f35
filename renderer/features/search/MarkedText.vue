<script setup lang="ts">
import { computed } from 'vue';

const { text, isMarked } = defineProps<{ text: string; isMarked: (position: number) => boolean }>();

const pieces = computed(() => {
  const runs: { text: string; marked: boolean }[] = [];
  for (let at = 0; at < text.length; at++) {
    const [last, marked] = [runs.at(-1), isMarked(at)];
    if (last?.marked === marked) last.text += text.charAt(at);
    else runs.push({ text: text.charAt(at), marked });
  }
  return runs;
});
</script>

<template>
  <component :is="piece.marked ? 'mark' : 'span'" v-for="(piece, index) in pieces" :key="index">{{
    piece.text
  }}</component>
</template>

<style>
mark {
  border-radius: 2px;
  background: light-dark(#f0a00045, #e9b45545);
  color: var(--text);
}
</style>

<script setup lang="ts">
import { computed } from 'vue';
import MarkedText from './MarkedText.vue';

const { path, positions = [] } = defineProps<{ path: string; positions?: number[] }>();
const nameStart = computed(() => path.lastIndexOf('/') + 1);
</script>

<template>
  <span class="row grow path" :title="path">
    <span class="truncate medium name">
      <MarkedText :text="path.slice(nameStart)" :is-marked="(at) => positions.includes(at + nameStart)" />
    </span>
    <span class="truncate grow muted small">
      <MarkedText :text="path.slice(0, Math.max(0, nameStart - 1))" :is-marked="(at) => positions.includes(at)" />
    </span>
  </span>
</template>

<style scoped>
.path {
  align-items: baseline;
  gap: 6px;
}
</style>

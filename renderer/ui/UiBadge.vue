<script setup lang="ts">
import type { Tone } from './tone';

const { tone = 'neutral' } = defineProps<{ tone?: Tone }>();
</script>

<template>
  <span class="badge" :data-tone="tone"><slot /></span>
</template>

<style scoped>
.badge {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 4px;
  height: 20px;
  padding: 0 7px;
  border-radius: 10px;
  background: color-mix(in srgb, var(--tint) 12%, transparent);
  color: var(--tone);
  font-size: var(--text-xs);
  font-weight: 550;
  white-space: nowrap;
}

.badge :deep(.lucide) {
  width: 12px;
  height: 12px;
}
</style>

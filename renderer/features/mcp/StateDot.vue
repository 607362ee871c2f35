<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { stateTones } from './servers';

defineProps<{ state: McpServer['state'] }>();
</script>

<template>
  <span class="fixed dot" :class="state" :data-tone="stateTones[state]" />
</template>

<style scoped>
.dot {
  width: 8px;
  height: 8px;
  border: 1.5px solid var(--tone);
  border-radius: 50%;
}

.dot:not(.stopped) {
  background: var(--tone);
}
</style>

<script setup lang="ts">
import type { Component } from 'vue';
import type { Tone } from '../../ui/tone';

const { tone = 'neutral' } = defineProps<{ icon: Component; tone?: Tone }>();
</script>

<template>
  <p class="row muted small milestone" :data-tone="tone">
    <component :is="icon" class="toned" />
    <span><slot /></span>
    <span v-if="$slots.action" class="fixed action"><slot name="action" /></span>
  </p>
</template>

<style scoped>
.milestone {
  overflow-wrap: anywhere;
}

.action {
  order: 1;
}

.milestone::after {
  flex: 1;
  border-top: 1px solid var(--border);
  content: '';
}
</style>

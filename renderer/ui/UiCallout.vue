<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, TriangleAlert } from '@lucide/vue';
import type { Tone } from './tone';

const { tone = 'neutral' } = defineProps<{ tone?: Tone }>();
const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };
</script>

<template>
  <div class="callout" :data-tone="tone">
    <component :is="icons[tone]" class="toned icon" />
    <div class="stack tight grow">
      <slot />
      <div v-if="$slots.actions" class="row wrap actions"><slot name="actions" /></div>
    </div>
  </div>
</template>

<style scoped>
.callout {
  display: flex;
  gap: 8px;
  padding: 9px 12px;
  border: 1px solid color-mix(in srgb, var(--tint) 24%, transparent);
  border-radius: 8px;
  background: color-mix(in srgb, var(--tint) 6%, transparent);
  overflow-wrap: anywhere;
}

.icon {
  margin-top: 2px;
}

.actions {
  margin-top: 5px;
}

.actions:empty {
  display: none;
}
</style>

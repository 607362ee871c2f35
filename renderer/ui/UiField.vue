<script setup lang="ts">
import { useId } from 'vue';

defineProps<{ label: string; hint?: string }>();
defineSlots<{ default(props: { id: string }): unknown }>();
const id = useId();
</script>

<template>
  <div class="stack tight">
    <label :for="id" class="small medium">{{ label }}</label>
    <slot :id />
    <p v-if="hint" class="muted small">{{ hint }}</p>
  </div>
</template>

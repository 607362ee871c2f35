<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon?: Component; title: string; hint?: string }>();
</script>

<template>
  <div class="stack tight empty">
    <component :is="icon" v-if="icon" class="muted icon" />
    <p :class="icon ? 'medium' : 'muted'">{{ title }}</p>
    <p v-if="hint" class="muted small hint">{{ hint }}</p>
    <div v-if="$slots.default" class="row offer"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  flex: 1;
  align-items: center;
  justify-content: center;
  padding: 24px 16px;
  text-align: center;
}

.icon {
  width: 24px;
  height: 24px;
  margin-bottom: 6px;
  stroke-width: 1.4;
}

.offer {
  margin-top: 10px;
}

.hint {
  max-width: 380px;
  text-wrap: balance;
}
</style>

<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; title: string; waiting?: boolean }>();
</script>

<template>
  <section class="card" :class="{ waiting }" :aria-label="title" :data-read-from-top="waiting || undefined">
    <header class="row wrap">
      <component :is="icon" class="icon" />
      <h3>{{ title }}</h3>
      <span class="grow" />
      <slot name="status" />
    </header>
    <div class="stack body"><slot /></div>
  </section>
</template>

<style scoped>
.card {
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--raised);
  box-shadow: var(--shadow-low);
  overflow-wrap: anywhere;
}

header {
  padding: 10px 12px 0 14px;
}

.icon {
  color: var(--text-muted);
}

.body {
  --gap: 10px;
  padding: 8px 14px 12px;
}

.waiting {
  border-color: color-mix(in srgb, var(--accent) 60%, transparent);
  box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 10%, transparent);
}

.waiting .icon {
  color: var(--accent);
}
</style>

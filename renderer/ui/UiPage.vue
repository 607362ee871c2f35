<script setup lang="ts">
import UiTitleBar from './UiTitleBar.vue';

/** A `wide` page holds tables or columns, and not text to read. */
defineProps<{ title: string; description?: string; wide?: boolean }>();
</script>

<template>
  <div class="fill">
    <UiTitleBar :title>
      <slot name="description">
        <p class="muted" :title="description">{{ description }}</p>
      </slot>
      <template #actions><slot name="actions" /></template>
    </UiTitleBar>
    <div class="scroll">
      <div class="page" :class="{ wide }"><slot /></div>
    </div>
  </div>
</template>

<style scoped>
.page {
  display: flex;
  flex-direction: column;
  gap: 24px;
  max-width: calc(var(--reading-width) + 168px);
  margin: 0 auto;
  padding: 24px 24px 48px;
}

.wide {
  max-width: 1400px;
}
</style>

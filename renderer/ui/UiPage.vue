<script setup lang="ts">
defineProps<{ title: string; description?: string }>();
</script>

<template>
  <div class="scroll">
    <div class="page">
      <header class="row wrap">
        <div class="stack tight grow">
          <h1 class="truncate">{{ title }}</h1>
          <slot name="description"
            ><p class="muted">{{ description }}</p></slot
          >
        </div>
        <slot name="actions" />
      </header>
      <slot />
    </div>
  </div>
</template>

<style scoped>
.page {
  display: flex;
  flex-direction: column;
  gap: 24px;
  max-width: calc(var(--reading-width) + 104px);
  margin: 0 auto;
  padding: clamp(24px, 7vh, 72px) 32px 48px;
}

h1 {
  font-size: var(--text-xl);
  letter-spacing: -0.015em;
}
</style>

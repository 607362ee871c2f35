<script setup lang="ts">
/** Another `page` begins at its top. */
defineProps<{ label: string; page?: string }>();
const emit = defineEmits<{ scrolled: [scroller: HTMLElement] }>();
</script>

<template>
  <div class="layout">
    <nav class="stack fixed side" :aria-label="label"><slot name="side" /></nav>
    <div
      :key="page"
      class="scroll"
      role="group"
      :aria-label="label"
      tabindex="0"
      @scroll.passive="emit('scrolled', $event.target as HTMLElement)"
    >
      <div class="content"><slot /></div>
    </div>
  </div>
</template>

<style scoped>
.layout {
  display: flex;
  flex: 1;
  min-height: 0;
}

.side {
  --gap: 2px;
  width: 184px;
  padding: 8px;
  overflow-y: auto;
  border-right: 1px solid var(--border);
}

.side > :deep(*) {
  flex: none;
}

.content {
  display: flex;
  flex-direction: column;
  gap: 24px;
  max-width: calc(var(--reading-width) + 168px);
  margin: 0 auto;
  padding: 24px 24px 48px;
}
</style>

<template>
  <div class="row small panel-bar"><slot /></div>
</template>

<style scoped>
/* Lower than a page's bar, because the panel can be as little as 200 pixels high. */
.panel-bar {
  --control-height: 24px;
  flex: none;
  gap: 6px;
  height: 34px;
  padding: 0 12px 0 16px;
  overflow: auto hidden;
  border-bottom: 1px solid var(--border);
  scrollbar-width: none;
}

.panel-bar :deep(.select) {
  flex: none;
  width: auto;
}
</style>

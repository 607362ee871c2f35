<template>
  <div class="row small panel-bar"><slot /></div>
</template>

<style scoped>
.panel-bar {
  --control-height: 24px;
  flex: none;
  gap: 6px;
  height: var(--strip-height);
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

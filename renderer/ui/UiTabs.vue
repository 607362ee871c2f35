<script setup lang="ts" generic="Value extends string">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';

defineProps<{ label: string; tabs: { value: Value; label: string; count?: number }[] }>();
/** Undefined shows the bar alone. */
const chosen = defineModel<Value | undefined>({ required: true });
</script>

<template>
  <TabsRoot
    class="fill"
    :model-value="chosen ?? ''"
    activation-mode="manual"
    @update:model-value="chosen = $event as Value"
  >
    <div class="row bar">
      <TabsList class="row grow list" :aria-label="label">
        <TabsTrigger v-for="tab in tabs" :key="tab.value" :value="tab.value" class="row item tab">
          {{ tab.label }}
          <span v-if="tab.count" class="muted small">{{ tab.count }}</span>
        </TabsTrigger>
      </TabsList>
      <slot name="tools" />
    </div>
    <TabsContent v-if="chosen" :key="chosen" :value="chosen" class="fill" tabindex="-1"><slot /></TabsContent>
  </TabsRoot>
</template>

<style scoped>
.bar {
  gap: 2px;
  height: var(--strip-height);
  padding-inline: 8px;
}

.list {
  gap: 2px;
}

.tab {
  flex: none;
  gap: 6px;
  width: auto;
  height: 26px;
  padding-inline: 9px;
  color: var(--text-muted);
  font-weight: 500;
}

.tab[data-state='active'] {
  background: var(--selected);
  color: var(--text);
}
</style>

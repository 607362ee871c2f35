<script setup lang="ts" generic="Value extends string">
import { Check, ChevronDown } from '@lucide/vue';
import {
  SelectContent,
  SelectItem,
  SelectItemIndicator,
  SelectItemText,
  SelectPortal,
  SelectRoot,
  SelectTrigger,
  SelectViewport,
} from 'reka-ui';

defineOptions({ inheritAttrs: false });
defineProps<{ label: string; options: { value: Value; label: string; hint?: string }[]; quiet?: boolean }>();
const chosen = defineModel<Value>({ required: true });
</script>

<template>
  <SelectRoot v-model="chosen">
    <SelectTrigger v-bind="$attrs" class="row select" :class="quiet ? 'item' : 'input'" :aria-label="label">
      <span v-if="quiet" class="muted fixed">{{ label }}</span>
      <span class="truncate grow">{{ options.find(({ value }) => value === chosen)?.label }}</span>
      <ChevronDown class="muted" />
    </SelectTrigger>
    <SelectPortal>
      <SelectContent class="select-menu" position="popper" :side-offset="4" :collision-padding="8">
        <SelectViewport>
          <SelectItem v-for="option in options" :key="option.value" :value="option.value" class="row select-option">
            <span class="grow">
              <SelectItemText>{{ option.label }}</SelectItemText>
              <p v-if="option.hint" class="muted small">{{ option.hint }}</p>
            </span>
            <span class="select-mark">
              <SelectItemIndicator as-child><Check /></SelectItemIndicator>
            </span>
          </SelectItem>
        </SelectViewport>
      </SelectContent>
    </SelectPortal>
  </SelectRoot>
</template>

<style>
.select.item {
  width: auto;
  gap: 5px;
  font-size: var(--text-sm);
  font-weight: 500;

  & .grow {
    flex: auto;
  }
}

.select-menu {
  z-index: 30;
  min-width: var(--reka-select-trigger-width);
  max-width: 420px;
  max-height: var(--reka-select-content-available-height);
  padding: 4px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--raised);
  box-shadow: var(--shadow-high);
}

.select-option {
  padding: 4px 8px;
  border-radius: var(--radius-sm);
  outline: none;
  cursor: default;

  &[data-highlighted] {
    background: var(--selected);
  }
}

.select-mark {
  display: flex;
  flex: none;
  width: 15px;
  color: var(--accent);
}
</style>

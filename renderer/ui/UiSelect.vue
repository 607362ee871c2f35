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
import { ref, watch } from 'vue';

defineOptions({ inheritAttrs: false });
defineProps<{ label: string; options: { value: Value; label: string; hint?: string }[]; quiet?: boolean }>();
const chosen = defineModel<Value>({ required: true });
const isOpen = ref(false);

// The open list hides the page from screen readers, so nothing in the page may take the focus either.
watch(
  isOpen,
  (open, _was, onCleanup) => {
    if (!open) return;
    const page = document.getElementById('app');
    page?.toggleAttribute('inert', true);
    onCleanup(() => page?.removeAttribute('inert'));
  },
  // It must have ended when the list hands the focus back.
  { flush: 'sync' },
);
</script>

<template>
  <SelectRoot v-model="chosen" v-model:open="isOpen">
    <SelectTrigger v-bind="$attrs" class="row select" :class="quiet ? 'item' : 'input'" :aria-label="label">
      <span v-if="quiet" class="muted fixed">{{ label }}</span>
      <span class="truncate grow">{{ options.find(({ value }) => value === chosen)?.label }}</span>
      <ChevronDown class="muted" />
    </SelectTrigger>
    <SelectPortal>
      <SelectContent class="select-menu" position="popper" :side-offset="4" :collision-padding="8">
        <SelectViewport>
          <SelectItem
            v-for="option in options"
            :key="option.value"
            :value="option.value"
            class="row select-option"
            :aria-description="option.hint"
          >
            <span class="grow" :data-hint="option.hint || undefined">
              <SelectItemText>{{ option.label }}</SelectItemText>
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

  /* The hint is the option's description, and no part of its label. */
  & [data-hint]::after {
    content: attr(data-hint);
    display: block;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
}

.select-mark {
  display: flex;
  flex: none;
  width: 15px;
  color: var(--accent);
}
</style>

<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import type { MenuItem } from './menu';
import UiButton from './UiButton.vue';

defineProps<{ label: string; items: MenuItem[]; busy?: boolean }>();
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger as-child><UiButton :icon="Ellipsis" :label :busy /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="menu" side="top" align="end" :side-offset="4" :collision-padding="8">
        <DropdownMenuItem
          v-for="item in items"
          :key="item.label"
          :disabled="item.disabled"
          class="row menu-item"
          @select="item.choose"
        >
          <component :is="item.icon" class="muted" />
          <div class="grow">
            <p class="medium">{{ item.label }}</p>
            <p class="muted small">{{ item.hint }}</p>
          </div>
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  z-index: 30;
  max-width: 360px;
  padding: 4px;
  border: 1px solid var(--border);
  border-radius: 8px;
  outline: none;
  background: var(--raised);
  box-shadow: var(--shadow-high);
}

.menu-item {
  gap: 10px;
  padding: 6px 12px 6px 10px;
  border-radius: var(--radius-sm);
  outline: none;
  cursor: default;

  &[data-disabled] .medium,
  &[data-disabled] svg {
    opacity: 0.5;
  }

  &[data-highlighted] {
    background: var(--selected);
  }
}
</style>

<script setup lang="ts">
import type { ErrorData } from '@shared/errors';
import { ChevronRight } from '@lucide/vue';
import UiError from './UiError.vue';
import UiSwitch from './UiSwitch.vue';

/** An item of a list that can be switched on and off, and opens to show more. Without `change`, it has no switch. */
defineProps<{
  name: string;
  enabled: boolean;
  switchLabel: string;
  change?: (on: boolean) => Promise<boolean>;
  error: ErrorData | null;
}>();
const open = defineModel<boolean>('open', { required: true });
</script>

<template>
  <li :aria-label="name">
    <div class="row head">
      <span class="row fixed switch">
        <UiSwitch v-if="change" :checked="enabled" :aria-label="switchLabel" :title="switchLabel" :change />
      </span>
      <button type="button" class="row grow item" :aria-expanded="open" @click="open = !open">
        <strong class="truncate name" :class="{ muted: !enabled }">{{ name }}</strong>
        <slot name="summary" />
        <ChevronRight class="muted chevron" />
      </button>
      <div v-if="$slots.actions" class="row fixed actions"><slot name="actions" /></div>
    </div>
    <UiError v-if="error" :error class="error" />
    <slot />
  </li>
</template>

<style scoped>
.head {
  gap: 2px;
  padding: 6px 6px 6px 12px;
}

.switch {
  width: 16px;
}

.name {
  flex: none;
  max-width: 240px;
}

.actions {
  gap: 2px;
}

[aria-expanded='true'] .chevron {
  rotate: 90deg;
}

.error {
  margin: 0 12px 12px 38px;
}
</style>

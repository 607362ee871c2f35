<script setup lang="ts">
import type { Acceptance } from '@shared/domain/exclusions';
import { Check, X } from '@lucide/vue';
import { t } from '../../locales';
import { reviewKeys } from './review-keys';

defineProps<{ of: 'File' | 'Hunk'; acceptance: Acceptance }>();
const emit = defineEmits<{ choose: [accept: boolean] }>();

const options = [
  { verb: 'accept', state: 'accepted', icon: Check, tone: 'success' },
  { verb: 'reject', state: 'rejected', icon: X, tone: 'danger' },
] as const;
</script>

<template>
  <div class="row fixed choice">
    <button
      v-for="{ verb, state, icon, tone } in options"
      :key="verb"
      type="button"
      class="row small medium"
      :data-tone="tone"
      :aria-pressed="acceptance === state"
      :aria-keyshortcuts="reviewKeys[`${verb}${of}`]"
      :title="`${t(`reviewKeys.commands.${verb}${of}`)} (${reviewKeys[`${verb}${of}`]})`"
      @click="emit('choose', verb === 'accept')"
    >
      <component :is="icon" />{{ t(`choices.${verb}${of}`) }}
    </button>
  </div>
</template>

<style scoped>
.choice {
  gap: 0;
  padding: 1px;
  border-radius: var(--radius-md);
  background: light-dark(var(--selected), var(--hover));
}

button {
  gap: 4px;
  height: 22px;
  padding: 0 8px 0 6px;
  border-radius: 5px;
  outline-offset: -1px;
  color: var(--text-muted);
  white-space: nowrap;
}

button:hover {
  color: var(--text);
}

button[aria-pressed='true'] {
  background: light-dark(var(--surface), var(--selected));
  box-shadow: var(--shadow-low);
  color: var(--tone);
}

.lucide {
  width: 13px;
  height: 13px;
}
</style>

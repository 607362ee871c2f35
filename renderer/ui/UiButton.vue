<script setup lang="ts">
import type { Ability } from '@shared/domain/vocabulary';
import type { Component } from 'vue';
import { t } from '../locales';
import { may } from './abilities';
import UiSpinner from './UiSpinner.vue';

const { variant = 'plain', type = 'button' } = defineProps<{
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  type?: 'button' | 'submit';
  icon?: Component;
  /** The name of a button that shows only its icon. */
  label?: string;
  busy?: boolean;
  disabled?: boolean;
  title?: string;
  /** For a role without this ability, the button is disabled and says why. */
  needs?: Ability;
}>();
</script>

<template>
  <button
    :type
    class="button"
    :class="[variant, { square: label }]"
    :aria-label="label"
    :title="needs && !may(needs) ? t(`roleLacks.${needs}`) : (title ?? label)"
    :disabled="disabled || !may(needs)"
    :aria-busy="busy"
  >
    <UiSpinner v-if="busy" />
    <component :is="icon" v-else-if="icon" />
    <slot />
  </button>
</template>

<style scoped>
.button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: var(--control-height);
  padding: 0 10px;
  border: 1px solid transparent;
  border-radius: var(--radius-md);
  font-weight: 500;
  white-space: nowrap;
  transition: background-color 0.1s;
}

.square {
  width: var(--control-height);
  padding: 0;
}

.plain {
  border-color: var(--border-strong);
  background: var(--raised);
  box-shadow: var(--shadow-low);
  color: var(--text);
}

.quiet {
  color: var(--text-muted);
}

:is(.plain, .quiet):enabled:hover {
  background: var(--hover);
  color: var(--text);
}

.quiet[aria-pressed='true'] {
  background: var(--selected);
  color: var(--text);
}

.primary {
  background: var(--accent-fill);
  color: var(--on-fill);
}

.primary:enabled:hover {
  background: var(--accent-fill-hover);
}

.danger {
  background: var(--danger-fill);
  color: var(--on-fill);
}

.danger:enabled:hover {
  background: var(--danger-fill-hover);
}

.button:disabled {
  opacity: 0.45;
}
</style>

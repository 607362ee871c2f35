<script setup lang="ts">
import { may } from './abilities';

/** `change` tells whether it went through. If it did not, the box goes back. */
const { checked, change } = defineProps<{
  checked: boolean;
  disabled?: boolean;
  change: (on: boolean) => Promise<boolean>;
}>();

async function onChange({ target }: Event): Promise<void> {
  const box = target as HTMLInputElement;
  if (!(await change(box.checked))) box.checked = checked;
}
</script>

<template>
  <input type="checkbox" :checked :disabled="disabled || !may('configure')" @change="onChange" />
</template>

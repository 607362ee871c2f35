<script setup lang="ts">
import { useTemplateRef } from 'vue';

// Draws nothing. A button or a command calls `open`.
const emit = defineEmits<{ picked: [files: [File, ...File[]]] }>();
const input = useTemplateRef('input');

function onChange({ target }: Event): void {
  const field = target as HTMLInputElement;
  const [first, ...others] = field.files ?? [];
  // Or picking the same file again, as after an edit, would go unnoticed.
  field.value = '';
  if (first) emit('picked', [first, ...others]);
}

defineExpose({ open: () => input.value?.click() });
</script>

<template>
  <input ref="input" type="file" hidden @change="onChange" />
</template>

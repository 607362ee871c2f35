<script setup lang="ts">
import { Paperclip } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import UiButton from '../../ui/UiButton.vue';

defineProps<{ label: string }>();
const emit = defineEmits<{ picked: [files: File[]] }>();
const input = useTemplateRef('input');

function onChange(): void {
  if (!input.value) return;
  emit('picked', [...(input.value.files ?? [])]);
  // Or picking the same file again would go unnoticed.
  input.value.value = '';
}
</script>

<template>
  <UiButton :icon="Paperclip" @click="input?.click()">{{ label }}</UiButton>
  <input ref="input" type="file" hidden @change="onChange" />
</template>

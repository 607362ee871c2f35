<script setup lang="ts">
import { Paperclip } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import UiButton from '../../ui/UiButton.vue';

defineProps<{ label: string; multiple?: boolean; iconOnly?: boolean }>();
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
  <UiButton v-if="iconOnly" variant="quiet" :icon="Paperclip" :label @click="input?.click()" />
  <UiButton v-else :icon="Paperclip" @click="input?.click()">{{ label }}</UiButton>
  <input ref="input" type="file" hidden :multiple @change="onChange" />
</template>

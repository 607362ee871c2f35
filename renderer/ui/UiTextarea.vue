<script setup lang="ts">
import { isForInputMethod } from './keys';

const text = defineModel<string>({ required: true });
const emit = defineEmits<{ submit: [] }>();

function onEnter(event: KeyboardEvent): void {
  if (event.shiftKey || isForInputMethod(event)) return;
  event.preventDefault();
  emit('submit');
}
</script>

<template>
  <textarea v-model="text" @keydown.enter="onEnter" />
</template>

<style scoped>
textarea {
  display: block;
  width: 100%;
  max-height: 36vh;
  resize: none;
  field-sizing: content;
  scrollbar-width: thin;
}
</style>

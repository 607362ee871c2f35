<script setup lang="ts">
/** The key code of a key that an input method consumed. Safari sends it just after the composition has ended. */
const INPUT_METHOD_KEY_CODE = 229;

const text = defineModel<string>({ required: true });
const emit = defineEmits<{ submit: [] }>();

function onEnter(event: KeyboardEvent): void {
  if (event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE) return;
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

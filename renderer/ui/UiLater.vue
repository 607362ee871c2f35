<script setup lang="ts">
import { ref } from 'vue';
import { ownTask } from './own-task';

// Draws a heavy region apart from the page around it. All of a page at once would hold the window up.
const isDue = ref(false);
void ownTask().then(() => (isDue.value = true));
</script>

<template>
  <slot v-if="isDue" />
</template>

<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
</script>

<template>
  <LoaderCircle class="spinner" />
</template>

<style scoped>
.spinner {
  animation: turn 1s linear infinite;
}

@keyframes turn {
  to {
    rotate: 1turn;
  }
}
</style>

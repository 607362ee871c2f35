<script setup lang="ts">
import { placeOf } from '@shared/domain/brief-terms';
import { useFinder } from '../search/store';

defineProps<{ path: string; line?: number }>();
const finder = useFinder();
</script>

<template>
  <button type="button" class="link code small" @click="finder.open({ path, line })">
    {{ placeOf({ path, line }) }}
  </button>
</template>

<style scoped>
button {
  overflow-wrap: anywhere;
  text-align: left;
}
</style>

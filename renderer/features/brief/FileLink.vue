<script setup lang="ts">
import { placeOf } from '@shared/domain/brief-terms';
import { RouterLink } from 'vue-router';
import { codeAddress } from '../code/address';
import { useFinder } from '../search/store';

defineProps<{ path: string; line?: number }>();
const finder = useFinder();
</script>

<template>
  <RouterLink v-if="finder.where" class="link code small" :to="codeAddress(finder.where, { path, line })">
    {{ placeOf({ path, line }) }}
  </RouterLink>
</template>

<style scoped>
a {
  overflow-wrap: anywhere;
}
</style>

<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';

defineProps<{ label: string; count: number }>();
const isFolded = defineModel<boolean | undefined>({ required: true });
</script>

<template>
  <div class="row git-row">
    <button type="button" class="row caption heading" :aria-expanded="!isFolded" @click="isFolded = !isFolded">
      <component :is="isFolded ? ChevronRight : ChevronDown" />{{ label }}<span class="medium">{{ count }}</span>
    </button>
    <slot />
  </div>
</template>

<style scoped>
.git-row > .heading {
  gap: 5px;
  padding-inline-start: 7px;
}
</style>

<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';

const open = defineModel<boolean>('open', { default: false });
</script>

<template>
  <div>
    <button type="button" class="row item summary" :aria-expanded="open" @click="open = !open">
      <slot name="summary" />
      <ChevronRight class="muted chevron" />
    </button>
    <div v-if="open" class="stack content"><slot /></div>
  </div>
</template>

<style scoped>
.summary {
  width: calc(100% + 12px);
  height: 26px;
  margin-inline: -6px;
  padding-inline: 6px;
}

.chevron {
  width: 13px;
  transition: rotate 0.1s;
}

[aria-expanded='true'] > .chevron {
  rotate: 90deg;
}

.content {
  padding-block: 4px;
}
</style>

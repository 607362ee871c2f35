<script setup lang="ts">
import { t } from '../locales';
import UiSpinner from './UiSpinner.vue';

defineProps<{ label?: string }>();
</script>

<template>
  <div class="row muted loading" role="status"><UiSpinner />{{ label ?? t('common.loading') }}</div>
</template>

<style scoped>
.loading {
  flex: 1;
  justify-content: center;
  padding: 16px;
  /* Most loads end before this shows, and so do not flicker. */
  animation: appear 0.2s 0.15s backwards;
}

@keyframes appear {
  from {
    opacity: 0;
  }
}
</style>

<script setup lang="ts">
import { t } from '../../locales';
import UiSpinner from '../../ui/UiSpinner.vue';
import { desktop } from './channels';
</script>

<template>
  <div class="row small toned banner" data-tone="warning" role="alert">
    <UiSpinner />
    <strong>{{ t('connection.lost') }}</strong>
    <span v-if="!desktop">{{ t('connection.lostHint') }}</span>
  </div>
</template>

<style scoped>
.banner {
  flex: none;
  justify-content: center;
  padding: 6px 16px;
  border-bottom: 1px solid color-mix(in srgb, var(--tint) 25%, transparent);
  background: color-mix(in srgb, var(--tint) 10%, var(--surface));
}
</style>

<script setup lang="ts">
import type { Listed } from '@shared/domain/audit';
import { t } from '../../locales';

defineProps<{ of: Listed }>();
</script>

<template>
  <p v-if="of.items.length === 0" class="muted">{{ t('receipt.nothing') }}</p>
  <ul v-else class="row wrap items">
    <li v-for="(item, index) in of.items" :key="index" class="code chip">{{ item }}</li>
    <li v-if="of.more > 0" class="muted small">{{ t('receipt.more', { count: of.more }) }}</li>
  </ul>
</template>

<style scoped>
.items {
  gap: 4px;
}
</style>

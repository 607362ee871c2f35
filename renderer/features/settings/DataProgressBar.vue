<script setup lang="ts">
import type { DataProgress } from '@shared/api/data';
import { t } from '../../locales';

defineProps<{ progress: DataProgress | null }>();
</script>

<template>
  <progress v-if="progress?.total" :value="progress.done" :max="progress.total" :aria-label="t('storedData.working')" />
  <progress v-else :aria-label="t('storedData.working')" />
</template>

<style scoped>
progress {
  height: 6px;
}
</style>

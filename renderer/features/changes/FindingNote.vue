<script setup lang="ts">
import type { Finding } from '@shared/domain/review';
import { t } from '../../locales';
import FindingText from './FindingText.vue';

defineProps<{ finding: Finding }>();
</script>

<template>
  <FindingText class="small finding" role="note" :aria-label="t('notes.finding', { line: finding.line })" :finding>
    <span class="muted">{{ t('notes.finding', { line: finding.line }) }}</span>
  </FindingText>
</template>

<style scoped>
.finding {
  padding: 8px 12px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--raised);
  box-shadow: var(--shadow-low);
}
</style>

<script setup lang="ts">
import type { ChainReport } from '@shared/domain/audit';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ report: ChainReport }>();
</script>

<template>
  <UiCallout v-if="report.problem" tone="danger" role="alert">
    <strong>{{ t('audit.broken', { seq: report.records + 1 }) }}</strong>
    <p>{{ t(`audit.problems.${report.problem}`) }}</p>
    <p class="muted">{{ t('audit.brokenHint') }}</p>
  </UiCallout>
  <UiCallout v-else tone="success" role="status">
    <strong>{{ t('audit.intact', { count: report.records }) }}</strong>
    <template v-if="report.records > 0">
      <p class="muted">{{ t('audit.head') }}</p>
      <code class="verbatim">{{ report.hash }}</code>
    </template>
  </UiCallout>
</template>

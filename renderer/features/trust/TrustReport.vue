<script setup lang="ts">
import type { TrustReport } from '@shared/domain/trust-report';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiBadge from '../../ui/UiBadge.vue';
import ReportSection from './ReportSection.vue';

defineProps<{ report: TrustReport }>();
</script>

<template>
  <div>
    <ReportSection :title="t('trust.report.dangerous')" :count="report.dangerous.length" tone="warning">
      <li v-for="({ path, name, command, dangers }, index) in report.dangerous" :key="index" class="stack tight">
        <span class="muted small">{{ path }}: {{ name }}</span>
        <code>{{ command }}</code>
        <span class="row wrap">
          <UiBadge v-for="danger in dangers" :key="danger" tone="warning">{{ t(`trust.dangers.${danger}`) }}</UiBadge>
        </span>
      </li>
    </ReportSection>
    <ReportSection :title="t('trust.report.scripts')" :count="report.scripts.length">
      <li v-for="({ path, name, command }, index) in report.scripts" :key="index" class="stack tight">
        <span class="muted small">{{ path }}: {{ name }}</span>
        <code>{{ command }}</code>
      </li>
    </ReportSection>
    <ReportSection :title="t('trust.report.configuration')" :count="report.configuration.length">
      <li v-for="{ path, kind, entries } in report.configuration" :key="path" class="stack tight">
        <span class="muted small">{{ path }} · {{ t(`trust.kinds.${kind}`) }}</span>
        <code v-for="({ name, command }, index) in entries" :key="index">{{ name }}: {{ command }}</code>
      </li>
    </ReportSection>
    <ReportSection :title="t('trust.report.sensitiveFiles')" :count="report.sensitiveFiles.length">
      <li v-for="path in report.sensitiveFiles" :key="path" class="code">{{ path }}</li>
    </ReportSection>
    <ReportSection
      v-if="report.problems.length > 0"
      :title="t('trust.report.problems')"
      :count="report.problems.length"
      tone="warning"
    >
      <li v-for="{ path, message } in report.problems" :key="path" class="small">
        {{ path }}: {{ translate(message) }}
      </li>
    </ReportSection>
    <p class="muted small">
      <template v-if="report.truncated">{{ t('trust.report.truncated') }}{{ ' ' }}</template>
      {{ t('trust.report.caveat') }}
    </p>
  </div>
</template>

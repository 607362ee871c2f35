<script setup lang="ts">
import type { Finding } from '@shared/domain/review';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';

defineProps<{ finding: Finding }>();
</script>

<template>
  <div class="stack tight">
    <div class="row">
      <UiBadge :tone="severityTones[finding.severity]">{{ t(`review.severities.${finding.severity}`) }}</UiBadge>
      <span v-if="finding.category" class="muted small fixed">{{ t(`report.categories.${finding.category}`) }}</span>
      <slot />
    </div>
    <UiMarkdown :text="finding.message" />
    <p v-if="finding.trigger" class="muted verbatim">{{ t('review.trigger', { text: finding.trigger }) }}</p>
    <p v-if="finding.suggestion" class="muted verbatim">{{ t('review.suggestion', { text: finding.suggestion }) }}</p>
    <p v-if="finding.patchProblem" class="muted small verbatim">
      {{ t('review.fixDropped', { cause: translate(finding.patchProblem) }) }}
    </p>
  </div>
</template>

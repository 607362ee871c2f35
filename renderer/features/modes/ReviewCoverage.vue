<script setup lang="ts">
import { opinionsOn } from '@shared/domain/report-rules';
import type { Review } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ task: Task; review: Review }>();
const tones = { yes: 'success', no: 'danger', unsure: 'warning', unjudged: 'neutral' } as const;
</script>

<template>
  <UiCallout v-if="review.notShown" tone="warning">
    <p class="verbatim">{{ t('report.remaining.notShown', { subject: review.notShown.join(', ') }) }}</p>
  </UiCallout>
  <div v-if="task.criteria.length" class="stack tight">
    <h3 class="caption">{{ t('report.headings.criteria') }}</h3>
    <ul class="stack tight" :aria-label="t('report.headings.criteria')">
      <li
        v-for="({ text, met, note }, index) in opinionsOn({ criteria: task.criteria, review })"
        :key="index"
        class="row criterion"
      >
        <UiBadge :tone="tones[met]">{{ t(`report.opinions.${met}`) }}</UiBadge>
        <p class="verbatim grow">
          {{ text }} <span class="muted">{{ note }}</span>
        </p>
      </li>
    </ul>
  </div>
</template>

<style scoped>
.criterion {
  align-items: baseline;
}
</style>

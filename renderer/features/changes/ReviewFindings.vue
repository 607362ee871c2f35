<script setup lang="ts">
import type { Review } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import { useChangeView } from './store';

defineProps<{ task: Task; review: Review }>();
const view = useChangeView();
</script>

<template>
  <UiMarkdown :text="review.summary" />
  <ul v-if="review.findings.length" class="stack">
    <li
      v-for="({ severity, path, line, message, trigger, suggestion }, index) in review.findings"
      :key="index"
      class="stack tight finding"
    >
      <div class="row">
        <UiBadge :tone="severityTones[severity]">{{ t(`review.severities.${severity}`) }}</UiBadge>
        <button
          v-if="task.changes.some((change) => change.path === path)"
          class="link code truncate"
          @click="view.show({ path, line })"
        >
          {{ path }}:{{ line }}
        </button>
        <code v-else class="muted truncate">{{ path }}:{{ line }}</code>
      </div>
      <UiMarkdown :text="message" />
      <p v-if="trigger" class="muted verbatim">{{ t('review.trigger', { text: trigger }) }}</p>
      <p v-if="suggestion" class="muted verbatim">{{ t('review.suggestion', { text: suggestion }) }}</p>
    </li>
  </ul>
</template>

<style scoped>
.finding {
  padding-top: 10px;
  border-top: 1px solid var(--border);
}
</style>

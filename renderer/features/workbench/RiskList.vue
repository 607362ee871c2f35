<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ShieldCheck } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import { useChangeView } from '../changes/store';
import { risksOf } from './risks';

const { task } = defineProps<{ task: Task }>();
const view = useChangeView();
const risks = computed(() => risksOf(task));
</script>

<template>
  <ul v-if="risks.length" class="scroll" tabindex="0">
    <li v-for="({ severity, source, text, place }, index) in risks" :key="index" class="stack tight">
      <div class="row">
        <UiBadge :tone="severityTones[severity]">{{ t(`review.severities.${severity}`) }}</UiBadge>
        <span class="muted small fixed">{{ t(`pane.risks.sources.${source}`) }}</span>
        <button v-if="place" type="button" class="link code truncate" @click="view.show({ ...place })">
          {{ place.line ? `${place.path}:${place.line}` : place.path }}
        </button>
      </div>
      <p class="verbatim">{{ text }}</p>
    </li>
  </ul>
  <UiEmpty v-else :icon="ShieldCheck" :title="t('pane.risks.none')" :hint="t('pane.risks.noneHint')" />
</template>

<style scoped>
li {
  padding: 10px 16px;
  border-bottom: 1px solid var(--border);
}
</style>

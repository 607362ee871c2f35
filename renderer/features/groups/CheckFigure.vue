<script setup lang="ts">
import type { Figures } from '@shared/domain/group-standing';
import { computed } from 'vue';
import { t } from '../../locales';

const { figures } = defineProps<{ figures: Figures }>();
const tones = { passed: 'success', failed: 'danger', notRun: 'neutral', unchecked: 'neutral' } as const;
const label = computed(() => {
  const { passed, failed, total } = figures.checks;
  if (total === 0) return t('groups.figures.noChecks');
  return passed + failed > 0 ? t('groups.figures.passed', { passed, total }) : t('progress.notRun');
});
</script>

<template>
  <span class="toned" :data-tone="tones[figures.verdict]">
    {{ label }}
  </span>
  <span v-if="figures.weakenedTests > 0" class="toned" data-tone="warning">
    {{ t('groups.figures.weakened', { count: figures.weakenedTests }) }}
  </span>
</template>

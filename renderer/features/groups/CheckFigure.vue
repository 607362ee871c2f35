<script setup lang="ts">
import type { Figures } from '@shared/domain/group';
import { t } from '../../locales';

defineProps<{ figures: Figures }>();
const tones = { passed: 'success', failed: 'danger', notRun: 'neutral', unchecked: 'neutral' } as const;
</script>

<template>
  <span class="toned" :data-tone="tones[figures.verdict]">
    {{ figures.checks.total === 0 ? t('groups.figures.noChecks') : t('groups.figures.passed', figures.checks) }}
  </span>
  <span v-if="figures.weakenedTests > 0" class="toned" data-tone="warning">
    {{ t('groups.figures.weakened', { count: figures.weakenedTests }) }}
  </span>
</template>

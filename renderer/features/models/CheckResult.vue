<script setup lang="ts">
import type { ModelCheck } from '@shared/domain/model-check';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';

const { check } = defineProps<{ check: ModelCheck }>();
const facts = computed(() => {
  const { context, toolCalls, edits, compact } = check;
  const tokens = formatCount(context.usable);
  return [
    t(context.usable >= context.largestTried ? 'modelCheck.recallsAtLeast' : 'modelCheck.recalls', { tokens }),
    `${t('modelCheck.toolCalls')} ${toolCalls.passed}/${toolCalls.of}`,
    `${t('modelCheck.edits')} ${edits.passed}/${edits.of}`,
    t(compact ? 'modelCheck.compact' : 'modelCheck.full'),
  ];
});
</script>

<template>
  <p class="muted small">{{ facts.join(' · ') }}</p>
</template>

<script setup lang="ts">
import type { IndexStatus } from '@shared/domain/project-index';
import { TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { isWorking } from './status';

const { status } = defineProps<{ status: IndexStatus }>();
const hasStopped = computed(() => status.state === 'ready' && status.problems.some(({ kind }) => kind === 'failed'));
const tone = computed(() => {
  if (status.problems.length > 0 || status.state === 'paused') return 'warning';
  return isWorking(status) ? 'accent' : 'neutral';
});
</script>

<template>
  <UiBadge :tone>
    <UiSpinner v-if="isWorking(status)" /><TriangleAlert v-else-if="status.problems.length" />
    {{ t(hasStopped ? 'index.problems.failed' : `index.states.${status.state}`) }}
  </UiBadge>
</template>

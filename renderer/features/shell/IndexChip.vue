<script setup lang="ts">
import { Database, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiSpinner from '../../ui/UiSpinner.vue';
import { isWorking, useIndexStatus } from '../project-index/status';

const { projectId } = defineProps<{ projectId: string }>();
const status = useIndexStatus(projectId);
const state = computed(() => {
  if (status.error) return 'failed';
  if (!status.value || isWorking(status.value)) return 'working';
  if (status.value.problems.some(({ kind }) => kind === 'failed')) return 'failed';
  return status.value.state === 'paused' ? 'paused' : 'ready';
});
</script>

<template>
  <RouterLink class="row header-chip small fixed" :to="`/projects/${projectId}/index`">
    <UiSpinner v-if="state === 'working'" />
    <Database v-else-if="state === 'ready'" />
    <TriangleAlert v-else class="toned" data-tone="warning" />
    {{ t(`frame.index.${state}`) }}
  </RouterLink>
</template>

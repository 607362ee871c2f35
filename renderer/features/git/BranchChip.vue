<script setup lang="ts">
import { GitBranch, GitCommitHorizontal } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import { useLiveGit } from './live';

const props = defineProps<{ projectId: string }>();

const head = useLiveGit(
  (broker) => broker.call('git.head', { projectId: props.projectId }),
  () => props.projectId,
);
const name = computed(() => head.value?.branch ?? head.value?.commit?.slice(0, 7));
</script>

<template>
  <RouterLink
    v-if="head.value && name"
    class="row header-chip small"
    :to="`/projects/${projectId}/git`"
    :title="t(head.value.branch ? 'git.onBranch' : 'git.detachedAt', { name })"
  >
    <GitBranch v-if="head.value.branch" /><GitCommitHorizontal v-else />
    <span class="truncate">{{ name }}</span>
    <UiBadge v-if="head.value.operation" tone="warning">{{ t(`git.operation.${head.value.operation}`) }}</UiBadge>
  </RouterLink>
</template>

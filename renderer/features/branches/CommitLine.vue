<script setup lang="ts">
import type { TaskEvent } from '@shared/domain/events';
import { GitBranch, GitCommitHorizontal } from '@lucide/vue';
import MilestoneLine from '../conversation/MilestoneLine.vue';
import { describeCommit } from './wording';

defineProps<{ event: Extract<TaskEvent, { type: 'committed' }> }>();
</script>

<template>
  <MilestoneLine :icon="event.commit.state === 'kept' ? GitBranch : GitCommitHorizontal" :title="event.commit.subject">
    {{ describeCommit(event.commit) }}
  </MilestoneLine>
</template>

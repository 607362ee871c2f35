<script setup lang="ts">
import type { TaskEvent } from '@shared/domain/events';
import { GitCommitHorizontal } from '@lucide/vue';
import MilestoneLine from '../conversation/MilestoneLine.vue';

defineProps<{ event: Extract<TaskEvent, { type: 'committed' }> }>();
</script>

<template>
  <MilestoneLine :icon="GitCommitHorizontal">{{ event.commit.branch }}</MilestoneLine>
</template>

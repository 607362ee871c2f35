<script setup lang="ts">
import { CircleCheck, CircleSlash, CircleX, History } from '@lucide/vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import type { Progress } from './entries';

defineProps<{ progress: Progress | 'stale' }>();
const icons = { running: UiSpinner, passed: CircleCheck, failed: CircleX, stopped: CircleSlash, stale: History };
const tones = { running: 'accent', passed: 'success', failed: 'danger', stopped: 'neutral', stale: 'warning' };
</script>

<template>
  <component :is="icons[progress]" class="toned" :data-tone="tones[progress]" />
</template>

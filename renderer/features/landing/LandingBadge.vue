<script setup lang="ts">
import type { Landing } from '@shared/domain/landing';
import { isUnderWay, type LandingStatus } from '@shared/domain/landing-rules';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiSpinner from '../../ui/UiSpinner.vue';

defineProps<{ landing: Landing }>();
const tones: Record<LandingStatus, Tone> = {
  merging: 'accent',
  checking: 'accent',
  ready: 'warning',
  outdated: 'neutral',
  applying: 'accent',
  applied: 'success',
  failed: 'danger',
  cancelled: 'neutral',
  interrupted: 'warning',
};
</script>

<template>
  <UiBadge :tone="tones[landing.status]">
    <UiSpinner v-if="isUnderWay(landing)" />{{ t(`landing.statuses.${landing.status}`) }}
  </UiBadge>
</template>

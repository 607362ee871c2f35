<script setup lang="ts">
import { type GroupStatus, isGroupWorking } from '@shared/domain/group-rules';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { statusTones } from './tones';

defineProps<{ status: GroupStatus }>();
</script>

<template>
  <UiBadge :tone="statusTones[status]">
    <UiSpinner v-if="isGroupWorking(status)" />{{ t(`groups.statuses.${status}`) }}
  </UiBadge>
</template>

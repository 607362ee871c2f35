<script setup lang="ts">
import type { Member } from '@shared/domain/group-standing';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { stateTones } from './tones';

const { member } = defineProps<{ member: Member }>();
const label = computed(() => {
  const { state, task } = member;
  if (state === 'waiting' || state === 'held' || state === 'done' || state === 'applied')
    return t(`groups.states.${state}`);
  if (!task) return t('groups.states.waiting');
  if (task.status === 'awaitingPatchApproval') return t('groups.states.checksFail');
  return task.status === 'rolledBack' ? t('groups.states.discarded') : t(`statuses.${task.status}`);
});
</script>

<template>
  <UiBadge :tone="stateTones[member.state]"><UiSpinner v-if="member.state === 'running'" />{{ label }}</UiBadge>
</template>

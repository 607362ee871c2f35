<script setup lang="ts">
import type { Member } from '@shared/domain/group-standing';
import { Check, RotateCw } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import { useGroupDeeds } from './group-actions';

const { member } = defineProps<{ member: Member }>();
const { performOn, isDoing } = useGroupDeeds();
const confirming = ref<'pick' | 'retry' | null>(null);

function pick(): void {
  if (member.state === 'done' && member.figures?.verdict === 'passed') performOn('pick', member);
  else confirming.value = 'pick';
}
</script>

<template>
  <UiButton
    v-if="member.actions.includes('pick')"
    :variant="member.rank === 1 ? 'primary' : 'plain'"
    :icon="Check"
    :busy="isDoing('pick', member)"
    @click="pick"
  >
    {{ t('groups.pick.label') }}
  </UiButton>
  <UiButton
    v-if="member.actions.includes('accept')"
    :title="t('groups.acceptHint')"
    :busy="isDoing('accept', member)"
    @click="performOn('accept', member)"
  >
    {{ t('groups.accept') }}
  </UiButton>
  <UiButton
    v-if="member.actions.includes('retry')"
    variant="quiet"
    :icon="RotateCw"
    :label="t('groups.retry.label')"
    :busy="isDoing('retry', member)"
    @click="confirming = 'retry'"
  />
  <UiConfirm
    v-if="confirming"
    :title="t(`groups.${confirming}.title`)"
    :description="t(`groups.${confirming}.hint`)"
    :confirm-label="t(`groups.${confirming}.label`)"
    @confirm="performOn(confirming, member)"
    @close="confirming = null"
  />
</template>

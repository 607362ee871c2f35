<script setup lang="ts">
import { t } from '../locales';
import UiButton from './UiButton.vue';
import UiDialog from './UiDialog.vue';

defineProps<{ title: string; description: string; confirmLabel: string }>();
const emit = defineEmits<{ confirm: []; close: [] }>();

function confirm(): void {
  emit('confirm');
  emit('close');
}
</script>

<template>
  <UiDialog :title :description @close="emit('close')">
    <slot />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="danger" @click="confirm">{{ confirmLabel }}</UiButton>
    </template>
  </UiDialog>
</template>

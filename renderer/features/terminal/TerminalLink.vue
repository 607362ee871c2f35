<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';

// A program chooses both a link's text and where it leads. xterm.js offers only http and https addresses.
const { address } = defineProps<{ address: string }>();
const emit = defineEmits<{ close: [] }>();
const { href } = new URL(address);

function open(): void {
  window.open(href, '_blank', 'noopener,noreferrer');
  emit('close');
}
</script>

<template>
  <UiDialog :title="t('terminals.link.title')" :description="t('terminals.link.description')" @close="emit('close')">
    <code class="block">{{ href }}</code>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton variant="primary" @click="open">{{ t('terminals.link.open') }}</UiButton>
    </template>
  </UiDialog>
</template>

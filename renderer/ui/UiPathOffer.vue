<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { ref, useTemplateRef } from 'vue';
import { t } from '../locales';
import { copyText } from './clipboard';
import UiButton from './UiButton.vue';
import UiDialog from './UiDialog.vue';

const { path } = defineProps<{ path: string; why: 'noDesktop' | 'noClipboard' }>();
const emit = defineEmits<{ close: [] }>();
const field = useTemplateRef('field');
const isRefused = ref(false);

function copy(): void {
  isRefused.value = !copyText(path);
  if (isRefused.value) field.value?.select();
  else emit('close');
}
</script>

<template>
  <UiDialog
    :title="t(`pathOffer.${why}.title`)"
    :description="t(`pathOffer.${isRefused ? 'noClipboard' : why}.hint`)"
    :width="560"
    @close="emit('close')"
  >
    <input ref="field" class="input code" readonly :value="path" :aria-label="t('pathOffer.path')" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('pathOffer.close') }}</UiButton>
      <UiButton v-if="why === 'noDesktop'" variant="primary" :icon="Copy" @click="copy">
        {{ t('pathOffer.copy') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

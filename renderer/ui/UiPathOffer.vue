<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { t } from '../locales';
import { useAction } from './action';
import UiButton from './UiButton.vue';
import UiDialog from './UiDialog.vue';

const { path } = defineProps<{ path: string; why: 'noDesktop' | 'noClipboard' }>();
const emit = defineEmits<{ close: [] }>();
const field = useTemplateRef('field');
const copying = useAction();

async function copy(): Promise<void> {
  if (await copying.run(() => navigator.clipboard.writeText(path))) emit('close');
  else field.value?.select();
}
</script>

<template>
  <UiDialog
    :title="t(`pathOffer.${why}.title`)"
    :description="t(`pathOffer.${copying.error ? 'noClipboard' : why}.hint`)"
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

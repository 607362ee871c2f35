<script setup lang="ts">
import { Check, Copy, Download } from '@lucide/vue';
import { ref, watch } from 'vue';
import { t } from '../../locales';
import { copyText } from '../../ui/clipboard';
import { download } from '../../ui/download';
import UiButton from '../../ui/UiButton.vue';

const { text } = defineProps<{ text: string; fileName: string }>();
const state = ref<'copy' | 'copied' | 'refused'>('copy');
watch(
  () => text,
  () => (state.value = 'copy'),
);
</script>

<template>
  <div class="row fixed">
    <UiButton
      :icon="state === 'copied' ? Check : Copy"
      @click="state = copyText(text) ? 'copied' : 'refused'"
      @blur="state = 'copy'"
    >
      {{ t(`copying.${state}`) }}
    </UiButton>
    <UiButton :icon="Download" @click="download(fileName, [text])">{{ t('copying.save') }}</UiButton>
  </div>
</template>

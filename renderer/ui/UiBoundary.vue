<script setup lang="ts">
import { type ErrorData, toErrorData } from '@shared/errors';
import { onErrorCaptured, shallowRef } from 'vue';
import { t } from '../locales';
import UiButton from './UiButton.vue';
import UiError from './UiError.vue';

const fault = shallowRef<ErrorData | null>(null);

onErrorCaptured((error) => {
  console.error(error);
  fault.value = { ...toErrorData(error), detail: t('common.regionFailed') };
  return false;
});
</script>

<template>
  <div v-if="fault" class="fault">
    <UiError :error="fault">
      <UiButton @click="fault = null">{{ t('common.retry') }}</UiButton>
    </UiError>
  </div>
  <slot v-else />
</template>

<style scoped>
.fault {
  padding: 12px;
}
</style>

<script setup lang="ts">
import { type ErrorData, toErrorData } from '@shared/errors';
import { TriangleAlert } from '@lucide/vue';
import { onErrorCaptured, shallowRef } from 'vue';
import { t } from '../locales';
import UiButton from './UiButton.vue';
import UiError from './UiError.vue';

/** `compact` is for a region of one line. */
defineProps<{ compact?: boolean }>();
const fault = shallowRef<ErrorData | null>(null);

onErrorCaptured((error) => {
  console.error(error);
  fault.value = { ...toErrorData(error), detail: t('common.regionFailed') };
  return false;
});
</script>

<template>
  <UiButton
    v-if="fault && compact"
    variant="quiet"
    :icon="TriangleAlert"
    :label="t('common.regionFailed')"
    @click="fault = null"
  />
  <div v-else-if="fault" class="fault">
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

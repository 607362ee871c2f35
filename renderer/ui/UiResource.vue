<script setup lang="ts" generic="Value">
import { t } from '../locales';
import type { Resource } from './resource';
import UiButton from './UiButton.vue';
import UiError from './UiError.vue';
import UiLoading from './UiLoading.vue';

defineProps<{ of: Resource<Value>; loadingLabel?: string }>();
defineSlots<{ default(props: { value: Value }): unknown }>();
</script>

<template>
  <div v-if="of.error" class="failure">
    <UiError :error="of.error">
      <UiButton :busy="of.loading" @click="of.reload">{{ t('common.retry') }}</UiButton>
    </UiError>
  </div>
  <UiLoading v-else-if="of.value === undefined" :label="loadingLabel" />
  <slot v-else :value="of.value" />
</template>

<style scoped>
.failure {
  min-height: 0;
  padding: 12px;
  overflow: auto;
}
</style>

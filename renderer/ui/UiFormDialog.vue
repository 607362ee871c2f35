<script setup lang="ts">
import { useId } from 'vue';
import { t } from '../locales';
import type { Action } from './action';
import UiButton from './UiButton.vue';
import UiDialog from './UiDialog.vue';
import UiError from './UiError.vue';

defineProps<{
  title: string;
  description: string;
  width?: number;
  submitLabel: string;
  /** What submitting runs. Its failure is shown below the fields. */
  action: Action;
  incomplete?: boolean;
}>();
const emit = defineEmits<{ submit: []; input: []; close: [] }>();
const formId = useId();
</script>

<template>
  <UiDialog :title :description :width @close="emit('close')">
    <slot name="before" />
    <form :id="formId" class="stack" @submit.prevent="emit('submit')" @input="emit('input')"><slot /></form>
    <UiError v-if="action.error" :error="action.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :form="formId" :busy="action.busy" :disabled="incomplete">
        {{ submitLabel }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<script setup lang="ts">
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';

const { fields, submit } = defineProps<{
  title: string;
  description: string;
  fields: { label: string; value?: string; isFixed?: boolean }[];
  submitLabel: string;
  submit: (values: string[]) => Promise<void>;
}>();
const emit = defineEmits<{ close: [] }>();
const values = ref(fields.map(({ value = '' }) => value));
const [sending, formId] = [useAction(), useId()];
const send = (): Promise<boolean> => sending.run(() => submit(values.value.map((value) => value.trim())));
</script>

<template>
  <UiDialog :title :description @close="emit('close')">
    <form :id="formId" class="stack" @submit.prevent="send">
      <UiField v-for="({ label, isFixed }, index) in fields" :key="label" v-slot="{ id }" :label>
        <input
          :id
          v-model="values[index]"
          class="input code"
          :disabled="isFixed"
          maxlength="500"
          autocomplete="off"
          spellcheck="false"
        />
      </UiField>
    </form>
    <UiError v-if="sending.error" :error="sending.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton
        type="submit"
        variant="primary"
        :form="formId"
        :busy="sending.busy"
        :disabled="values.some((value) => !value.trim())"
        >{{ submitLabel }}</UiButton
      >
    </template>
  </UiDialog>
</template>

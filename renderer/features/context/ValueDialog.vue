<script setup lang="ts">
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';

const { initial = '', save } = defineProps<{
  title: string;
  description: string;
  label: string;
  submit: string;
  initial?: string;
  /** The input's own attributes, by which the browser checks it. */
  input: Record<string, unknown>;
  save: (value: string) => Promise<unknown>;
}>();
const emit = defineEmits<{ close: [] }>();
const form = useId();
const typed = ref<string | number>(initial);
const saving = useAction();

async function saveAndClose(): Promise<void> {
  if (await saving.run(() => save(String(typed.value).trim()))) emit('close');
}
</script>

<template>
  <UiDialog :title :description @close="emit('close')">
    <form :id="form" class="stack" @submit.prevent="saveAndClose">
      <UiField v-slot="{ id }" :label>
        <input :id v-model="typed" v-bind="input" class="input code" spellcheck="false" @input="saving.error = null" />
      </UiField>
      <UiError v-if="saving.error" :error="saving.error" />
    </form>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton variant="primary" type="submit" :form :busy="saving.busy">{{ submit }}</UiButton>
    </template>
  </UiDialog>
</template>

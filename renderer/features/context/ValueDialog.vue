<script setup lang="ts">
import { ref } from 'vue';
import { useAction } from '../../ui/action';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';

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
const typed = ref<string | number>(initial);
const saving = useAction();

async function saveAndClose(): Promise<void> {
  if (await saving.run(() => save(String(typed.value).trim()))) emit('close');
}
</script>

<template>
  <UiFormDialog
    :title
    :description
    :submit-label="submit"
    :action="saving"
    @submit="saveAndClose"
    @close="emit('close')"
  >
    <UiField v-slot="{ id }" :label>
      <input :id v-model="typed" v-bind="input" class="input code" spellcheck="false" @input="saving.error = null" />
    </UiField>
  </UiFormDialog>
</template>

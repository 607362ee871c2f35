<script setup lang="ts">
import { ref } from 'vue';
import { useAction } from '../../ui/action';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';

const { fields, submit } = defineProps<{
  title: string;
  description: string;
  fields: { label: string; value?: string; isFixed?: boolean }[];
  submitLabel: string;
  submit: (values: string[]) => Promise<void>;
}>();
const emit = defineEmits<{ close: [] }>();
const values = ref(fields.map(({ value = '' }) => value));
const sending = useAction();
const send = (): Promise<boolean> => sending.run(() => submit(values.value.map((value) => value.trim())));
</script>

<template>
  <UiFormDialog
    :title
    :description
    :submit-label
    :action="sending"
    :incomplete="values.some((value) => !value.trim())"
    @submit="send"
    @close="emit('close')"
  >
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
  </UiFormDialog>
</template>

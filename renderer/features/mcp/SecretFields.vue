<script setup lang="ts">
import { t } from '../../locales';
import UiField from '../../ui/UiField.vue';

/** `kept` are those that the keychain has. What is typed goes into the model, by name. */
const { kept = [] } = defineProps<{ names: string[]; kept?: string[] }>();
const typed = defineModel<Map<string, string>>({ required: true });

function note(name: string, { target }: Event): void {
  typed.value = new Map(typed.value).set(name, (target as HTMLInputElement).value);
}
</script>

<template>
  <UiField v-for="name in names" :key="name" v-slot="{ id }" :label="t('mcp.secrets.label', { name })">
    <input
      :id
      type="password"
      class="input"
      autocomplete="off"
      :value="typed.get(name)"
      :placeholder="kept.includes(name) ? t('mcp.secrets.kept') : undefined"
      @input="note(name, $event)"
    />
  </UiField>
</template>

<script setup lang="ts">
import type { McpOAuth } from '@shared/domain/mcp';
import { MAX_PORT } from '@shared/domain/mcp-terms';
import { ref } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiField from '../../ui/UiField.vue';

const client = defineModel<McpOAuth>({ required: true });
const isOpen = ref(Object.keys(client.value).length > 0);

function note(field: keyof McpOAuth, { target }: Event): void {
  const { value } = target as HTMLInputElement;
  client.value = { ...client.value, [field]: field === 'callbackPort' ? Number(value) || undefined : value };
}
</script>

<template>
  <UiDisclosure v-model:open="isOpen">
    <template #summary>
      <span class="small medium">{{ t('mcp.client.title') }}</span>
    </template>
    <p class="muted small">{{ t('mcp.client.hint') }}</p>
    <div class="fields">
      <UiField
        v-for="field in ['clientId', 'clientSecret', 'scope'] as const"
        :key="field"
        v-slot="{ id }"
        :label="t(`mcp.client.${field}`)"
      >
        <input
          :id
          :type="field === 'clientSecret' && !client.clientSecret?.startsWith('$') ? 'password' : 'text'"
          class="input code"
          autocomplete="off"
          spellcheck="false"
          :value="client[field]"
          @input="note(field, $event)"
        />
      </UiField>
      <UiField v-slot="{ id }" :label="t('mcp.client.callbackPort')">
        <input
          :id
          type="number"
          class="input"
          min="1"
          :max="MAX_PORT"
          :value="client.callbackPort"
          @input="note('callbackPort', $event)"
        />
      </UiField>
    </div>
  </UiDisclosure>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 10px;
}
</style>

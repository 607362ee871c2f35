<script setup lang="ts">
import type { McpTool } from '@shared/domain/mcp';
import { MAX_MCP_TEXT_LENGTH } from '@shared/domain/mcp-terms';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';
import type { Named } from './servers';

interface Field {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
}

const blanks: Record<string, unknown> = { number: 0, integer: 0, boolean: false, array: [], object: {} };

const { named, tool } = defineProps<{ named: Named; tool: McpTool }>();
const emit = defineEmits<{ close: [] }>();
const connection = useConnection();
const calling = useAction();
const { properties = {}, required = [] } = tool.parameters as {
  properties?: Record<string, Field>;
  required?: string[];
};
const fields = Object.entries(properties).map(([name, field]) => ({
  name,
  isRequired: required.includes(name),
  kind: field.enum?.map((value) => JSON.stringify(value)).join(' | ') ?? [field.type ?? []].flat().join(' | '),
  description: field.description,
  blank: field.default ?? field.enum?.[0] ?? blanks[String(field.type)] ?? '',
}));
const blank = fields.filter(({ isRequired }) => isRequired).map((field) => [field.name, field.blank]);
const text = ref(JSON.stringify(Object.fromEntries(blank), null, 2));
const result = shallowRef<{ text: string; isError: boolean; durationMs: number } | null>(null);

function call(): Promise<boolean> {
  return calling.run(async () => {
    result.value = null;
    result.value = await connection.broker.call('mcp.call', { ...named, tool: tool.name, text: text.value });
  });
}
</script>

<template>
  <UiDialog
    :title="t('mcp.tools.tryNamed', { name: tool.name })"
    :description="t('mcp.trial.hint')"
    :width="640"
    @close="emit('close')"
  >
    <p v-if="tool.description" class="quote verbatim">{{ tool.description }}</p>
    <UiCallout v-if="tool.destructive" tone="warning">{{ t('mcp.request.destructive') }}</UiCallout>
    <dl v-if="fields.length" class="facts fields small">
      <template v-for="field in fields" :key="field.name">
        <dt class="code verbatim">{{ field.name }}</dt>
        <dd class="verbatim">
          {{ [field.kind, field.isRequired && t('mcp.trial.required'), field.description].filter(Boolean).join(' · ') }}
        </dd>
      </template>
    </dl>
    <UiField v-slot="{ id }" :label="t('mcp.trial.arguments')">
      <textarea
        :id
        v-model="text"
        class="input code"
        spellcheck="false"
        :maxlength="MAX_MCP_TEXT_LENGTH"
        @keydown.ctrl.enter="call"
        @keydown.meta.enter="call"
      />
    </UiField>
    <UiError v-if="calling.error" :error="calling.error" />
    <div class="stack tight" role="status">
      <template v-if="result">
        <p class="small toned" :data-tone="result.isError ? 'danger' : 'success'">
          {{ t(result.isError ? 'mcp.trial.failed' : 'mcp.trial.answered', { ms: result.durationMs }) }}
        </p>
        <pre class="block" tabindex="0">{{ result.text }}</pre>
      </template>
    </div>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('mcp.trial.close') }}</UiButton>
      <UiButton variant="primary" :busy="calling.busy" @click="call">{{ t('mcp.trial.run') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.fields {
  grid-template-columns: fit-content(180px) minmax(0, 1fr);
  row-gap: 2px;
}

textarea {
  min-height: 72px;
  max-height: 220px;
  resize: none;
  field-sizing: content;
}
</style>

<script setup lang="ts">
import type { McpPrompt, McpResource, McpTemplate } from '@shared/domain/mcp';
import { reactive, ref, useId } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useConnection } from '../connection/store';
import { useReferences } from '../conversation/references';
import type { Named } from './servers';

export type LibraryItem = McpResource | McpTemplate | McpPrompt;

/** With `inserts`, the text is handed to the message that is being written, to be read there. */
const { named, item, inserts } = defineProps<{ named: Named; item: LibraryItem; inserts?: boolean }>();
const emit = defineEmits<{ insert: [text: string]; close: [] }>();
const { broker } = useConnection();
const references = useReferences();
const router = useRouter();
const action = useAction();
const formId = useId();
const fields = reactive(
  ('uri' in item ? [] : item.arguments).map((field) => ({ description: '', ...field, text: '' })),
);
const text = ref<string | null>(null);

function read(): Promise<boolean> {
  return action.run(async () => {
    const values = fields.filter((field) => field.text).map((field) => ({ name: field.name, text: field.text }));
    const answer = await ('uri' in item
      ? broker.call('mcp.readResource', { ...named, uri: item.uri })
      : 'uriTemplate' in item
        ? broker.call('mcp.readResource', { ...named, uri: item.uriTemplate, values })
        : broker.call('mcp.getPrompt', { ...named, prompt: item.name, values }));
    if (inserts) emit('insert', answer.text);
    else text.value = answer.text;
  });
}

function attach(projectId: string, content: string): Promise<boolean> {
  const title = `${named.name}: ${item.name}`;
  return action.run(async () => router.push(references.add({ projectId }, { kind: 'output', title, text: content })));
}

if (fields.length === 0) void read();
</script>

<template>
  <UiDialog :title="item.name" :description="item.description || named.name" :width="640" @close="emit('close')">
    <form v-if="fields.length" :id="formId" class="stack" @submit.prevent="read">
      <p v-if="'uriTemplate' in item" class="code verbatim">{{ item.uriTemplate }}</p>
      <UiField
        v-for="field in fields"
        :key="field.name"
        v-slot="{ id }"
        :label="field.name"
        :hint="[field.required && t('mcp.trial.required'), field.description].filter(Boolean).join(' · ')"
      >
        <input :id v-model="field.text" class="input" :required="field.required" />
      </UiField>
    </form>
    <UiError v-if="action.error" :error="action.error" />
    <pre v-if="text !== null" class="block" tabindex="0">{{ text }}</pre>
    <UiLoading v-else-if="action.busy" />
    <p v-if="text !== null && !named.projectId" class="muted small">{{ t('mcp.library.inProject') }}</p>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('mcp.trial.close') }}</UiButton>
      <UiButton
        v-if="fields.length"
        type="submit"
        :variant="text === null ? 'primary' : undefined"
        :form="formId"
        :busy="action.busy"
        >{{ t('mcp.library.fill') }}</UiButton
      >
      <UiButton v-if="named.projectId && text !== null" variant="primary" @click="attach(named.projectId, text)">
        {{ t('mcp.library.attach') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { secretsNamedBy } from '@shared/domain/mcp-launch';
import { MAX_MCP_TIMEOUT_SECONDS } from '@shared/domain/mcp-terms';
import { computed, reactive, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiChoice from '../../ui/UiChoice.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import { useConnection } from '../connection/store';
import ClientFields from './ClientFields.vue';
import { definitionOf, formOf, pairForms, typedSecrets } from './form';
import SecretFields from './SecretFields.vue';

/** Without a server, it adds one. */
const { server } = defineProps<{ server: McpServer | null }>();
const emit = defineEmits<{ saved: [name: string]; close: [] }>();
const connection = useConnection();
const saving = useAction();
const form = reactive(formOf(server));
const typed = shallowRef(new Map<string, string>());

const kinds = computed(() =>
  (['stdio', 'http'] as const).map((value) => ({
    value,
    label: t(`mcp.form.${value}`),
    hint: t(`mcp.form.${value}Hint`),
  })),
);
const pairs = computed(() => (form.transport === 'http' ? 'headers' : 'env'));
const kept = server ? secretsNamedBy(server.definition).filter((name) => !server.missingSecrets.includes(name)) : [];
const secretNames = computed(() => {
  const texts =
    form.transport === 'http'
      ? [form.url, form.headers, ...Object.values(form.oauth)]
      : [form.command, form.cwd, form.env];
  return secretsNamedBy({ launch: { transport: 'http', url: texts.join('\n'), headers: [] } });
});

async function save(): Promise<void> {
  const name = form.name.trim();
  const isSaved = await saving.run(() => {
    const secrets = typedSecrets(secretNames.value, typed.value);
    return connection.broker.call('mcp.save', {
      name,
      definition: definitionOf(form, server),
      secrets,
      replaces: server?.name,
    });
  });
  if (!isSaved) return;
  emit('saved', name);
  emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="t(server ? 'mcp.form.editTitle' : 'mcp.add')"
    :description="t('mcp.form.hint')"
    :width="600"
    :submit-label="t('mcp.form.save')"
    :action="saving"
    @submit="save"
    @close="emit('close')"
  >
    <UiChoice v-model="form.transport" :label="t('mcp.form.transport')" :options="kinds" inline />
    <div class="pair">
      <UiField v-slot="{ id }" :label="t('mcp.form.name')">
        <input :id v-model="form.name" class="input" required maxlength="64" spellcheck="false" />
      </UiField>
      <UiField v-slot="{ id }" :label="t('mcp.form.timeout')">
        <input
          :id
          v-model.number="form.timeoutSeconds"
          type="number"
          class="input"
          required
          min="1"
          :max="MAX_MCP_TIMEOUT_SECONDS"
        />
      </UiField>
    </div>
    <UiField v-if="form.transport === 'http'" v-slot="{ id }" :label="t('mcp.form.url')">
      <input
        :id
        v-model="form.url"
        class="input code"
        required
        spellcheck="false"
        placeholder="https://example.com/mcp"
      />
    </UiField>
    <template v-else>
      <UiField
        v-slot="{ id }"
        :label="t('mcp.form.command')"
        :hint="t('mcp.form.commandHint', { folder: '${workspaceFolder}' })"
      >
        <input
          :id
          v-model="form.command"
          class="input code"
          required
          spellcheck="false"
          placeholder="npx -y @modelcontextprotocol/server-memory"
        />
      </UiField>
      <UiField v-slot="{ id }" :label="t('mcp.form.cwd')">
        <input :id v-model="form.cwd" class="input code" spellcheck="false" placeholder="${workspaceFolder}" />
      </UiField>
    </template>
    <UiField v-slot="{ id }" :label="t(`mcp.form.${pairs}`)" :hint="t('mcp.form.pairsHint', { variable: '${NAME}' })">
      <textarea :id v-model="form[pairs]" class="input code" spellcheck="false" :placeholder="pairForms[pairs]" />
    </UiField>
    <ClientFields v-if="form.transport === 'http'" v-model="form.oauth" />
    <SecretFields v-model="typed" :names="secretNames" :kept />
    <label class="row wrap">
      <input v-model="form.autoStart" type="checkbox" />{{ t('mcp.form.autoStart') }}
      <span class="muted small">{{ t('mcp.form.autoStartHint') }}</span>
    </label>
  </UiFormDialog>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 160px;
  gap: 10px;
}

textarea {
  min-height: 52px;
  max-height: 160px;
  resize: none;
  field-sizing: content;
}
</style>

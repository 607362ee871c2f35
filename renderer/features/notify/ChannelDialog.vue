<script setup lang="ts">
import type { ChannelDraft } from '@shared/api/notify';
import type { NotifyChannel } from '@shared/domain/notify';
import { type ChannelKind, channelKinds, isOutbound, serviceUrls } from '@shared/domain/notify-terms';
import { taskModes, userRoles } from '@shared/domain/vocabulary';
import { computed, reactive, ref, watch } from 'vue';
import { locale, t } from '../../locales';
import { useAction } from '../../ui/action';
import UiCallout from '../../ui/UiCallout.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';

const { saved, names, isOwner } = defineProps<{ saved: NotifyChannel | null; names: string[]; isOwner: boolean }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const { broker } = useConnection();
const projects = useProjects();
const saving = useAction();

const projectOptions = computed(() => (projects.list.value ?? []).map(({ id, name }) => ({ value: id, label: name })));
const kind = ref<ChannelKind>(saved?.kind ?? 'webhook');
const source = ref<'keychain' | 'variable'>(isOwner && saved?.secret.variable ? 'variable' : 'keychain');
const fields = reactive({
  name: saved?.name ?? 'webhook',
  url: saved?.url ?? '',
  chatId: saved?.chatId ?? '',
  language: saved?.language ?? locale.value,
  projectId: saved?.projectId ?? projectOptions.value[0]?.value ?? '',
  role: saved?.role ?? 'developer',
  mode: saved?.mode ?? 'execute',
  approvePlan: saved?.approvePlan ?? false,
  tokenId: saved?.tokenId ?? '',
  corpId: saved?.corpId ?? '',
  senders: saved?.senders?.join(', ') ?? '',
});
const typed = reactive({
  keychain: { secret: '', aesKey: '' },
  variable: { secret: saved?.secret.variable ?? '', aesKey: saved?.aesKey?.variable ?? '' },
});

const kinds = computed(() => channelKinds.map((value) => ({ value, label: t(`notify.kinds.${value}.label`) })));
const sources = computed(() =>
  (['keychain', 'variable'] as const).map((value) => ({ value, label: t(`notify.form.${value}`) })),
);
const languages: { value: typeof fields.language; label: string }[] = [
  { value: 'en', label: 'English' },
  { value: 'zh-CN', label: '简体中文' },
];
const roles = userRoles.map((value) => ({ value, label: value }));
const modes = computed(() => taskModes.map((value) => ({ value, label: t(`modes.${value}.label`) })));
const secrets = computed(() => [
  { field: 'secret' as const, label: t(`notify.kinds.${kind.value}.secret`) },
  ...(kind.value === 'wecom-inbound' ? [{ field: 'aesKey' as const, label: 'EncodingAESKey' }] : []),
]);
const hasMessages = computed(() => kind.value !== 'webhook' && kind.value !== 'inbound');
const isTaken = computed(() => !saved && names.includes(fields.name));
const lacksProject = computed(() => !isOutbound(kind.value) && projectOptions.value.length === 0);

// What was typed for one service must not be sent to another.
watch(kind, (chosen, former) => {
  if (fields.name === former) fields.name = chosen;
  fields.url = chosen === 'telegram' || chosen === 'wecom' ? serviceUrls[chosen] : '';
  for (const values of Object.values(typed)) Object.assign(values, { secret: '', aesKey: '' });
  saving.error = null;
});

function draftOf(): ChannelDraft {
  const { name, chatId, language, projectId, role, mode, approvePlan, corpId } = fields;
  const given = (text: string): string | undefined => text.trim() || undefined;
  const [secret, aesKey] = [given(typed[source.value].secret), given(typed[source.value].aesKey)];
  // The saved address may have a query, which is never shown.
  const url = fields.url === saved?.url ? undefined : fields.url;
  const terms = { projectId, role, mode, approvePlan, tokenId: given(fields.tokenId) };
  const senders = fields.senders.split(/[\s,，]+/).filter(Boolean);
  const own: Record<ChannelKind, Partial<ChannelDraft>> = {
    webhook: { url },
    telegram: { url, chatId, language },
    wecom: { url, language },
    inbound: terms,
    'wecom-inbound': { ...terms, language, corpId, senders },
  };
  const places = source.value === 'keychain' ? { secret, aesKey } : { secretVariable: secret, aesKeyVariable: aesKey };
  return { name, kind: kind.value, ...own[kind.value], ...places };
}

async function save(): Promise<void> {
  if (!(await saving.run(() => broker.call('notify.save', draftOf())))) return;
  emit('saved');
  emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="saved ? t('notify.edit', { name: saved.name }) : t('notify.add')"
    :description="t(`notify.kinds.${kind}.hint`)"
    :width="580"
    :submit-label="t('notify.form.save')"
    :incomplete="isTaken || lacksProject"
    :action="saving"
    @submit="save"
    @close="emit('close')"
  >
    <div class="fields">
      <template v-if="!saved">
        <UiField v-slot="{ id }" :label="t('notify.form.kind')">
          <UiSelect :id v-model="kind" :label="t('notify.form.kind')" :options="kinds" />
        </UiField>
        <UiField v-slot="{ id }" :label="t('notify.form.name')" :hint="isTaken ? t('notify.form.nameTaken') : ''">
          <input
            :id
            v-model="fields.name"
            class="input code"
            required
            spellcheck="false"
            pattern="[a-z0-9][a-z0-9_\-]{0,39}"
            :title="t('notify.form.nameRule')"
          />
        </UiField>
      </template>
      <UiField v-if="isOutbound(kind)" v-slot="{ id }" class="wide" :label="t('notify.form.url')">
        <input :id v-model="fields.url" class="input code" required spellcheck="false" placeholder="https://" />
      </UiField>
      <UiCallout v-else-if="lacksProject" class="wide" tone="warning">{{ t('notify.form.noProject') }}</UiCallout>
      <template v-else>
        <UiField v-slot="{ id }" :label="t('notify.form.project')">
          <UiSelect :id v-model="fields.projectId" :label="t('notify.form.project')" :options="projectOptions" />
        </UiField>
        <UiField v-slot="{ id }" :label="t('notify.form.role')">
          <UiSelect :id v-model="fields.role" :label="t('notify.form.role')" :options="roles" />
        </UiField>
        <UiField v-slot="{ id }" :label="t('notify.form.mode')">
          <UiSelect :id v-model="fields.mode" :label="t('notify.form.mode')" :options="modes" />
        </UiField>
        <label class="row tick">
          <input v-model="fields.approvePlan" type="checkbox" />{{ t('notify.form.approvePlan') }}
        </label>
        <UiField
          v-if="isOwner"
          v-slot="{ id }"
          :class="{ wide: kind === 'inbound' }"
          :label="t('notify.form.tokenId')"
          :hint="t('notify.form.tokenIdHint')"
        >
          <input :id v-model="fields.tokenId" class="input code" spellcheck="false" />
        </UiField>
      </template>
      <UiField v-if="kind === 'telegram'" v-slot="{ id }" :label="t('notify.form.chatId')">
        <input :id v-model="fields.chatId" class="input code" required spellcheck="false" />
      </UiField>
      <template v-if="kind === 'wecom-inbound'">
        <UiField v-slot="{ id }" :label="t('notify.form.senders')" :hint="t('notify.form.sendersHint')">
          <input :id v-model="fields.senders" class="input code" spellcheck="false" />
        </UiField>
        <UiField v-slot="{ id }" :label="t('notify.form.corpId')">
          <input :id v-model="fields.corpId" class="input code" required spellcheck="false" />
        </UiField>
      </template>
      <UiField
        v-if="hasMessages"
        v-slot="{ id }"
        :class="{ wide: kind === 'wecom' }"
        :label="t('notify.form.language')"
      >
        <UiSelect :id v-model="fields.language" :label="t('notify.form.language')" :options="languages" />
      </UiField>
      <UiField v-if="isOwner" v-slot="{ id }" :class="{ wide: secrets.length > 1 }" :label="t('notify.form.source')">
        <UiSelect :id v-model="source" :label="t('notify.form.source')" :options="sources" />
      </UiField>
      <UiField
        v-for="{ field, label } in secrets"
        :key="field"
        v-slot="{ id }"
        :label="source === 'keychain' ? label : t('notify.form.variableOf', { secret: label })"
      >
        <input
          :id
          v-model="typed[source][field]"
          class="input code"
          :type="source === 'keychain' ? 'password' : 'text'"
          autocomplete="off"
          spellcheck="false"
          :required="!saved"
          :placeholder="saved ? t('notify.form.kept') : undefined"
        />
      </UiField>
    </div>
  </UiFormDialog>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  align-items: start;
  gap: 12px;
}

.wide {
  grid-column: 1 / -1;
}

.tick {
  align-self: end;
  padding-bottom: 4px;
}
</style>

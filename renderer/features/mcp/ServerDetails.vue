<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import type { McpApprovalLevel } from '@shared/domain/mcp-terms';
import { computed, ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiSwitch from '../../ui/UiSwitch.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { useConnection } from '../connection/store';
import ApprovalSelect from './ApprovalSelect.vue';
import { typedSecrets } from './form';
import LaunchText from './LaunchText.vue';
import PlaceText from './PlaceText.vue';
import SandboxFields from './SandboxFields.vue';
import SecretFields from './SecretFields.vue';
import ServerActivity from './ServerActivity.vue';
import ServerLibrary from './ServerLibrary.vue';
import type { Named } from './servers';
import ToolList from './ToolList.vue';

type Tab = 'tools' | 'resources' | 'prompts' | 'calls' | 'log';

const { named, server } = defineProps<{ named: Named; server: McpServer }>();
const emit = defineEmits<{ changed: [] }>();
const connection = useConnection();
const changing = useAction();
const typed = shallowRef(new Map<string, string>());
const tab = ref<Tab | undefined>(server.state === 'failed' ? 'log' : 'tools');
const tabs = computed(() => {
  const { tools, resources, templates, prompts } = server.about ?? {};
  const values: (Tab | false)[] = [
    'tools',
    !!(resources || templates) && 'resources',
    !!prompts && 'prompts',
    'calls',
    'log',
  ];
  return values
    .filter((value) => !!value)
    .map((value) => ({ value, label: t(`mcp.tabs.${value}`), count: value === 'tools' ? tools : undefined }));
});
const place = computed(() => {
  if (server.transport === 'http') return 'address';
  if (server.definition.autoStart) return 'worktree';
  return server.ofProject ? 'checkout' : 'ownFolder';
});
const secrets = computed(() => typedSecrets(server.missingSecrets, typed.value));

async function change(changes: {
  approval?: McpApprovalLevel;
  networkTools?: boolean;
  reset?: true;
}): Promise<boolean> {
  const isDone = await changing.run(() => connection.broker.call('mcp.setSwitches', { ...named, ...changes }));
  emit('changed');
  return isDone;
}

async function saveSecrets(): Promise<void> {
  if (await changing.run(() => connection.broker.call('mcp.setSecrets', { ...named, secrets: secrets.value })))
    typed.value = new Map();
  emit('changed');
}
</script>

<template>
  <div class="stack summary">
    <div class="stack tight">
      <LaunchText :launch="server.definition.launch" />
      <p class="muted small">
        <PlaceText :place :sandbox="server.sandbox" />
        <template v-if="!server.definition.autoStart">{{ ` ${t('mcp.manual')}` }}</template>
      </p>
      <p v-if="server.about" class="muted small verbatim">
        {{
          t('mcp.about', { name: server.about.name, version: server.about.version, protocol: server.about.protocol })
        }}
      </p>
    </div>
    <form v-if="server.missingSecrets.length" class="stack" @submit.prevent="saveSecrets">
      <p class="small toned" data-tone="warning">{{ t('mcp.secrets.missing') }}</p>
      <SecretFields v-model="typed" :names="server.missingSecrets" />
      <div class="row">
        <UiButton type="submit" :busy="changing.busy" :disabled="!secrets.length" needs="configure">{{
          t('mcp.secrets.save')
        }}</UiButton>
      </div>
    </form>
    <SandboxFields v-if="server.sandbox" :named :sandbox="server.sandbox" @changed="emit('changed')" />
    <slot />
    <div class="row wrap switches">
      <span class="row">
        <span class="muted small term">{{ t('mcp.approval') }}</span>
        <ApprovalSelect :name="server.name" :level="server.approval" @choose="change({ approval: $event })" />
      </span>
      <label class="row small">
        <UiSwitch :checked="server.networkTools" :change="(networkTools) => change({ networkTools })" />
        {{ t('mcp.networkTools') }}
      </label>
      <button
        v-if="server.overridden && !server.ofProject"
        type="button"
        class="link small"
        :disabled="!may('configure')"
        @click="change({ reset: true })"
      >
        {{ t('mcp.reset') }}
      </button>
    </div>
    <UiError v-if="changing.error" :error="changing.error" />
  </div>
  <div class="tabs">
    <UiTabs v-model="tab" :label="t('mcp.tabs.label', { name: server.name })" :tabs>
      <ToolList v-if="tab === 'tools'" :named :server @changed="emit('changed')" />
      <ServerLibrary v-else-if="tab === 'resources' || tab === 'prompts'" :named :server :part="tab" />
      <ServerActivity v-else-if="tab" :named :part="tab" />
    </UiTabs>
  </div>
</template>

<style scoped>
.summary {
  padding: 0 12px 10px 36px;
}

.summary :deep(.term) {
  min-width: 52px;
}

.switches {
  gap: 8px 20px;
}

.tabs {
  border-top: 1px solid var(--border);
}

.tabs :deep(.bar) {
  padding-inline: 6px;
}
</style>

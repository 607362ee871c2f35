<script setup lang="ts">
import type { McpSandbox } from '@shared/domain/mcp';
import { type McpSandboxLevel, mcpSandboxLevels } from '@shared/domain/mcp-terms';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import type { Named } from './servers';

const { named, sandbox } = defineProps<{ named: Named; sandbox: McpSandbox }>();
const emit = defineEmits<{ changed: [] }>();
const connection = useConnection();
const saving = useAction();
const saved = computed(() => sandbox.domains.join(' '));
const typed = ref(saved.value);
watch(saved, (text) => (typed.value = text));
const options = computed(() =>
  mcpSandboxLevels.map((value) => ({
    value,
    label: t(`mcp.sandbox.levels.${value}`),
    hint: t(`mcp.sandbox.hints.${value}`),
  })),
);

async function save(level: McpSandboxLevel): Promise<void> {
  const domains = typed.value.split(/[\s,，]+/).filter(Boolean);
  await saving.run(() => connection.broker.call('mcp.setSandbox', { ...named, sandbox: { level, domains } }));
  emit('changed');
}
</script>

<template>
  <form class="row wrap small" @submit.prevent="save(sandbox.level)">
    <span class="muted term">{{ t('mcp.sandbox.label') }}</span>
    <div class="fixed level">
      <UiSelect
        :model-value="sandbox.level"
        :label="t('mcp.sandbox.of', { name: named.name })"
        :options
        :disabled="!may('configure')"
        @update:model-value="save"
      />
    </div>
    <template v-if="sandbox.level !== 'full-access'">
      <label class="row grow domains">
        <span class="muted fixed">{{ t('mcp.sandbox.domains') }}</span>
        <input
          v-model="typed"
          class="input code grow"
          spellcheck="false"
          :placeholder="t('mcp.sandbox.domainsHint')"
          :disabled="!may('configure')"
        />
      </label>
      <UiButton v-if="typed !== saved" type="submit" :busy="saving.busy">{{ t('mcp.sandbox.saveDomains') }}</UiButton>
    </template>
  </form>
  <UiError v-if="saving.error" :error="saving.error" />
</template>

<style scoped>
.level {
  width: 132px;
}

.domains {
  min-width: 240px;
  margin-left: 12px;
}

form :deep(.input) {
  min-height: var(--control-height);
  padding-block: 0;
}
</style>

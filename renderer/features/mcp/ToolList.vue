<script setup lang="ts">
import { readMcpTools } from '@shared/api/mcp-paging';
import type { McpServer, McpToolState } from '@shared/domain/mcp';
import type { McpApprovalLevel } from '@shared/domain/mcp-terms';
import { computed, ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSwitch from '../../ui/UiSwitch.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import ApprovalSelect from './ApprovalSelect.vue';
import type { Named } from './servers';
import TrialDialog from './TrialDialog.vue';

/** Each row has a menu, and hundreds of those would hold the window up. */
const ROWS_AT_ONCE = 25;
const FILTER_FROM = 8;

const { named, server } = defineProps<{ named: Named; server: McpServer }>();
const emit = defineEmits<{ changed: [] }>();
const connection = useConnection();
const tools = useFetched(
  (broker) => readMcpTools(broker, named),
  () => JSON.stringify([server.about, server.state, server.approval, server.overridden]),
);
const changing = useAction();
const [filter, shown] = [ref(''), ref(ROWS_AT_ONCE)];
const tried = shallowRef<McpToolState | null>(null);
const matching = computed(() => {
  const wanted = filter.value.trim().toLowerCase();
  return (tools.value ?? []).filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted));
});

async function change(tool: string, changes: { enabled?: boolean; approval?: McpApprovalLevel }): Promise<boolean> {
  // An action ignores a second run, and a second switch is no double click.
  const request = connection.broker.call('mcp.setSwitches', { ...named, tool, ...changes });
  const [{ status }] = await Promise.allSettled([request, changing.run(() => request)]);
  emit('changed');
  await tools.reload();
  return status === 'fulfilled';
}
</script>

<template>
  <UiResource v-slot="{ value: all }" :of="tools">
    <UiEmpty v-if="!all.length" :title="t(server.about ? 'mcp.tools.none' : 'mcp.tools.unknown')" />
    <div v-else class="stack tools">
      <input
        v-if="all.length >= FILTER_FROM"
        v-model="filter"
        type="search"
        class="input"
        :aria-label="t('mcp.tools.filter')"
        :placeholder="t('mcp.tools.filter')"
      />
      <UiError v-if="changing.error" :error="changing.error" />
      <ul v-if="matching.length">
        <li v-for="tool in matching.slice(0, shown)" :key="tool.name" class="row tool">
          <UiSwitch
            :checked="tool.enabled && !tool.problem"
            :disabled="tool.problem !== null"
            :aria-label="t('mcp.use', { name: tool.name })"
            :change="(enabled) => change(tool.name, { enabled })"
          />
          <div class="grow">
            <p class="row">
              <code class="truncate">{{ tool.name }}</code>
              <UiBadge v-if="tool.destructive" tone="danger">{{ t('mcp.tools.destructive') }}</UiBadge>
              <UiBadge v-if="tool.network" tone="warning">{{ t('mcp.tools.network') }}</UiBadge>
              <button
                v-if="tool.changed"
                type="button"
                class="link small fixed"
                :disabled="!may('configure')"
                @click="change(tool.name, { approval: 'never' })"
              >
                {{ t('mcp.tools.changed') }}
              </button>
            </p>
            <p class="muted small truncate" :title="tool.description">
              {{ translate(tool.problem) || tool.description }}
            </p>
          </div>
          <template v-if="!tool.problem">
            <ApprovalSelect
              :name="tool.name"
              :level="tool.approval"
              @choose="change(tool.name, { approval: $event })"
            />
            <UiButton
              variant="quiet"
              :aria-label="t('mcp.tools.tryNamed', { name: tool.name })"
              needs="command"
              @click="tried = tool"
            >
              {{ t('mcp.tools.try') }}
            </UiButton>
          </template>
        </li>
      </ul>
      <UiEmpty v-else :title="t('mcp.tools.noMatch')" />
      <p v-if="matching.length > shown" class="small">
        <button type="button" class="link" @click="shown += ROWS_AT_ONCE">
          {{ t('mcp.tools.more', { count: Math.min(ROWS_AT_ONCE, matching.length - shown) }) }}
        </button>
      </p>
    </div>
  </UiResource>
  <TrialDialog v-if="tried" :named :tool="tried" @close="tried = null" />
</template>

<style scoped>
.tools {
  --gap: 6px;
  padding: 10px 12px;
}

.tool {
  gap: 10px;
  padding: 4px 0;
}
</style>

<script setup lang="ts">
import { decodeText } from '@shared/domain/attachment-rules';
import type { McpCandidate } from '@shared/domain/mcp';
import { MAX_MCP_TEXT_LENGTH } from '@shared/domain/mcp-terms';
import { ForgeError } from '@shared/errors';
import { FileJson } from '@lucide/vue';
import { ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiFileInput from '../../ui/UiFileInput.vue';
import { useConnection } from '../connection/store';
import ImportDialog, { type Source } from '../extensions/ImportDialog.vue';
import CandidateFacts from './CandidateFacts.vue';

/** Enough of a file to tell that it is too long, in any encoding. */
const MAX_BYTES_READ = 4 * (MAX_MCP_TEXT_LENGTH + 2);
const EXAMPLE = '{ "mcpServers": { … } }';

const { broker } = useConnection();
const picker = useTemplateRef('picker');
const chosen = ref<string[]>([]);

async function read(source: Source): Promise<McpCandidate[]> {
  if ('text' in source && source.text.length > MAX_MCP_TEXT_LENGTH)
    throw new ForgeError('INVALID_INPUT', t('mcp.importing.tooLong', { count: MAX_MCP_TEXT_LENGTH }));
  return (await broker.call('mcp.preview', { source })).servers;
}

async function sourceOf(file: File): Promise<Source> {
  return { text: decodeText(new Uint8Array(await file.slice(0, MAX_BYTES_READ).arrayBuffer())) };
}
</script>

<template>
  <ImportDialog
    v-model:chosen="chosen"
    of="mcp"
    :example="EXAMPLE"
    :read
    :is-wanted="({ problem, standing }) => !problem && standing === 'new'"
    :save="(source) => broker.call('mcp.import', { source, digests: chosen })"
  >
    <template #sources="{ look }">
      <div class="row">
        <UiButton :icon="FileJson" @click="picker?.open()">{{ t('mcp.importing.choose') }}</UiButton>
        <UiFileInput ref="picker" @picked="look(sourceOf($event[0]))" />
      </div>
    </template>
    <template #default="{ candidate }">
      <li class="stack tight candidate">
        <label class="row">
          <input v-model="chosen" type="checkbox" :value="candidate.digest" :disabled="candidate.problem !== null" />
          <strong class="truncate">{{ candidate.name }}</strong>
          <UiBadge v-if="candidate.standing !== 'new'" :tone="candidate.standing === 'same' ? 'neutral' : 'warning'">
            {{ t(`mcp.importing.standing.${candidate.standing}`) }}
          </UiBadge>
        </label>
        <CandidateFacts :candidate class="under" />
      </li>
    </template>
  </ImportDialog>
</template>

<style scoped>
.candidate {
  padding: 8px 12px;
}

.under {
  padding-left: 22px;
}
</style>

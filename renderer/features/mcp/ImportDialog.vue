<script setup lang="ts">
import { decodeText } from '@shared/domain/attachment-rules';
import type { McpCandidate } from '@shared/domain/mcp';
import { MAX_MCP_TEXT_LENGTH } from '@shared/domain/mcp-terms';
import { ForgeError } from '@shared/errors';
import { FileJson } from '@lucide/vue';
import { ref, shallowRef, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import CandidateFacts from './CandidateFacts.vue';

type Source = { path: string } | { text: string };

/** Enough of a file to tell that it is too long, in any encoding. */
const MAX_BYTES_READ = 4 * (MAX_MCP_TEXT_LENGTH + 2);
const EXAMPLE = '{ "mcpServers": { … } }';

const emit = defineEmits<{ saved: []; close: [] }>();
const connection = useConnection();
const found = useFetched((broker) => broker.call('mcp.findSources', {}));
const picker = useTemplateRef('picker');
const action = useAction();
const pasted = ref('');
const preview = shallowRef<{ source: Source; servers: McpCandidate[] } | null>(null);
const chosen = ref<string[]>([]);

function look(read: () => Source | Promise<Source>): Promise<boolean> {
  return action.run(async () => {
    const source = await read();
    if ('text' in source && source.text.length > MAX_MCP_TEXT_LENGTH)
      throw new ForgeError('INVALID_INPUT', t('mcp.importing.tooLong', { count: MAX_MCP_TEXT_LENGTH }));
    const { servers } = await connection.broker.call('mcp.preview', { source });
    chosen.value = servers
      .filter(({ problem, standing }) => !problem && standing === 'new')
      .map(({ digest }) => digest);
    preview.value = { source, servers };
  });
}

async function lookAtFile({ target }: Event): Promise<void> {
  const input = target as HTMLInputElement;
  const [file] = input.files ?? [];
  if (file)
    await look(async () => ({ text: decodeText(new Uint8Array(await file.slice(0, MAX_BYTES_READ).arrayBuffer())) }));
  input.value = '';
}

async function save(source: Source): Promise<void> {
  if (!(await action.run(() => connection.broker.call('mcp.import', { source, digests: [...chosen.value] })))) return;
  emit('saved');
  emit('close');
}

function goBack(): void {
  preview.value = action.error = null;
}
</script>

<template>
  <UiDialog
    :title="t('mcp.importing.title')"
    :description="t('mcp.importing.hint')"
    :width="640"
    @close="emit('close')"
  >
    <template v-if="!preview">
      <UiError v-if="found.error" :error="found.error" />
      <div v-if="found.value?.sources.length" class="stack tight">
        <h3 class="caption">{{ t('mcp.importing.found') }}</h3>
        <button
          v-for="{ tool, path } in found.value.sources"
          :key="path"
          type="button"
          class="row item"
          @click="look(() => ({ path }))"
        >
          <span class="medium fixed">{{ tool }}</span>
          <span class="code muted truncate">{{ path }}</span>
        </button>
      </div>
      <div class="row">
        <UiButton :icon="FileJson" @click="picker?.click()">{{ t('mcp.importing.choose') }}</UiButton>
        <input ref="picker" type="file" hidden @change="lookAtFile" />
      </div>
      <UiField v-slot="{ id }" :label="t('mcp.importing.paste')">
        <textarea :id v-model="pasted" class="input code" spellcheck="false" :placeholder="EXAMPLE" />
      </UiField>
    </template>
    <ul v-else-if="preview.servers.length" class="group fixed">
      <li v-for="candidate in preview.servers" :key="candidate.digest" class="stack tight candidate">
        <label class="row">
          <input v-model="chosen" type="checkbox" :value="candidate.digest" :disabled="candidate.problem !== null" />
          <strong class="truncate">{{ candidate.name }}</strong>
          <UiBadge v-if="candidate.standing !== 'new'" :tone="candidate.standing === 'same' ? 'neutral' : 'warning'">
            {{ t(`mcp.importing.standing.${candidate.standing}`) }}
          </UiBadge>
        </label>
        <CandidateFacts :candidate class="under" />
      </li>
    </ul>
    <UiEmpty v-else :title="t('mcp.importing.empty')" />
    <UiError v-if="action.error" :error="action.error" />
    <template #actions>
      <template v-if="preview">
        <UiButton @click="goBack">{{ t('mcp.importing.back') }}</UiButton>
        <UiButton variant="primary" :busy="action.busy" :disabled="!chosen.length" @click="save(preview.source)">
          {{ t('mcp.importing.save', { count: chosen.length }) }}
        </UiButton>
      </template>
      <template v-else>
        <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
        <UiButton
          variant="primary"
          :busy="action.busy"
          :disabled="!pasted.trim()"
          @click="look(() => ({ text: pasted }))"
        >
          {{ t('mcp.importing.preview') }}
        </UiButton>
      </template>
    </template>
  </UiDialog>
</template>

<style scoped>
textarea {
  height: 140px;
  resize: none;
}

.candidate {
  padding: 8px 12px;
}

.under {
  padding-left: 22px;
}
</style>

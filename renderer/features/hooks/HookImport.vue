<script setup lang="ts">
import type { HookCandidate } from '@shared/domain/hooks';
import { ref } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import { useConnection } from '../connection/store';
import ImportDialog, { type Source } from '../extensions/ImportDialog.vue';
import HookFacts from './HookFacts.vue';

const EXAMPLE = '{ "hooks": { "PreToolUse": [ … ] } }';

const { projectId } = defineProps<{ projectId?: string }>();
const { broker } = useConnection();
const chosen = ref<string[]>([]);

async function read(source: Source): Promise<HookCandidate[]> {
  return (await broker.call('hooks.preview', { projectId, source })).hooks;
}
</script>

<template>
  <ImportDialog
    v-slot="{ candidate: hook }"
    v-model:chosen="chosen"
    of="hooks"
    :example="EXAMPLE"
    :read
    :is-wanted="({ problem, isSaved }) => !problem && !isSaved"
    :save="(source) => broker.call('hooks.import', { projectId, source, digests: chosen })"
  >
    <li class="row candidate">
      <input
        v-model="chosen"
        type="checkbox"
        :value="hook.digest"
        :aria-label="hook.command || t('hooks.events.other')"
        :disabled="hook.problem !== null || hook.isSaved"
      />
      <HookFacts :hook>
        <UiBadge v-if="hook.isSaved">{{ t('hooks.importing.isSaved') }}</UiBadge>
      </HookFacts>
    </li>
  </ImportDialog>
</template>

<style scoped>
.candidate {
  align-items: flex-start;
  padding: 8px 12px;
}

.candidate input {
  margin-top: 3px;
}
</style>

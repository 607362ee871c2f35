<script setup lang="ts">
import type { HookCandidate } from '@shared/domain/hooks';
import { ref, shallowRef } from 'vue';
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
import HookFacts from './HookFacts.vue';

type Source = { path: string } | { text: string };

const EXAMPLE = '{ "hooks": { "PreToolUse": [ … ] } }';

const { projectId } = defineProps<{ projectId?: string }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const connection = useConnection();
const found = useFetched((broker) => broker.call('hooks.findSources', {}));
const action = useAction();
const pasted = ref('');
const preview = shallowRef<{ source: Source; hooks: HookCandidate[] } | null>(null);
const chosen = ref<string[]>([]);

function look(source: Source): Promise<boolean> {
  return action.run(async () => {
    const { hooks } = await connection.broker.call('hooks.preview', { projectId, source });
    chosen.value = hooks.filter(({ problem, isSaved }) => !problem && !isSaved).map(({ digest }) => digest);
    preview.value = { source, hooks };
  });
}

async function save(source: Source): Promise<void> {
  const request = { projectId, source, digests: [...chosen.value] };
  if (!(await action.run(() => connection.broker.call('hooks.import', request)))) return;
  emit('saved');
  emit('close');
}

function goBack(): void {
  preview.value = action.error = null;
}
</script>

<template>
  <UiDialog
    :title="t('hooks.importing.title')"
    :description="t('hooks.importing.hint')"
    :width="640"
    @close="emit('close')"
  >
    <template v-if="!preview">
      <UiError v-if="found.error" :error="found.error" />
      <div v-if="found.value?.sources.length" class="stack tight">
        <h3 class="caption">{{ t('hooks.importing.found') }}</h3>
        <button
          v-for="{ tool, path } in found.value.sources"
          :key="path"
          type="button"
          class="row item"
          @click="look({ path })"
        >
          <span class="medium fixed">{{ tool }}</span>
          <span class="code muted truncate">{{ path }}</span>
        </button>
      </div>
      <UiField v-slot="{ id }" :label="t('hooks.importing.paste')">
        <textarea :id v-model="pasted" class="input code" spellcheck="false" :placeholder="EXAMPLE" />
      </UiField>
    </template>
    <ul v-else-if="preview.hooks.length" class="group fixed">
      <li v-for="hook in preview.hooks" :key="hook.digest" class="row candidate">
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
    </ul>
    <UiEmpty v-else :title="t('hooks.importing.empty')" />
    <UiError v-if="action.error" :error="action.error" />
    <template #actions>
      <template v-if="preview">
        <UiButton @click="goBack">{{ t('hooks.importing.back') }}</UiButton>
        <UiButton variant="primary" :busy="action.busy" :disabled="!chosen.length" @click="save(preview.source)">
          {{ t('hooks.importing.save', { count: chosen.length }) }}
        </UiButton>
      </template>
      <template v-else>
        <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
        <UiButton variant="primary" :busy="action.busy" :disabled="!pasted.trim()" @click="look({ text: pasted })">
          {{ t('hooks.importing.preview') }}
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
  align-items: flex-start;
  padding: 8px 12px;
}

.candidate input {
  margin-top: 3px;
}
</style>

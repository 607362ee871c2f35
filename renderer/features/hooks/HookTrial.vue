<script setup lang="ts">
import type { HookOutcome } from '@shared/domain/hook-terms';
import type { Hook, HookResult } from '@shared/domain/hooks';
import { reactive, shallowRef, useId } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';
import HookFacts from './HookFacts.vue';

const tones: Record<HookOutcome, Tone> = { passed: 'success', blocked: 'danger', asked: 'warning', failed: 'danger' };

const { hook, projectId } = defineProps<{ hook: Hook; projectId: string }>();
const emit = defineEmits<{ close: [] }>();
const connection = useConnection();
const action = useAction();
const formId = useId();
const sample = reactive({ tool: '', path: '', command: '' });
const trial = shallowRef<(HookResult & { matches: boolean; input: string }) | null>(null);

function run(): Promise<boolean> {
  return action.run(async () => {
    trial.value = null;
    trial.value = await connection.broker.call('hooks.try', { projectId, id: hook.id, ...sample });
  });
}
</script>

<template>
  <UiDialog :title="t('hooks.trial.title')" :description="t('hooks.trial.hint')" :width="600" @close="emit('close')">
    <HookFacts :hook class="fixed" />
    <form :id="formId" class="sample" @submit.prevent="run">
      <template v-if="hook.event !== 'TaskEnd'">
        <UiField v-if="hook.event !== 'PostEdit'" v-slot="{ id }" :label="t('hooks.form.command')">
          <input
            :id
            v-model="sample.command"
            class="input code"
            autofocus
            spellcheck="false"
            placeholder="git status"
          />
        </UiField>
        <UiField v-slot="{ id }" :label="t('hooks.trial.path')">
          <input :id v-model="sample.path" class="input code" spellcheck="false" placeholder="README.md" />
        </UiField>
        <UiField v-slot="{ id }" :label="t('hooks.trial.tool')">
          <input
            :id
            v-model="sample.tool"
            class="input code"
            spellcheck="false"
            :placeholder="t('hooks.trial.anyTool')"
          />
        </UiField>
      </template>
    </form>
    <UiError v-if="action.error" :error="action.error" />
    <div role="status" class="stack tight">
      <template v-if="trial">
        <div class="row wrap">
          <UiBadge :tone="tones[trial.outcome]">{{ t(`hooks.trial.outcomes.${trial.outcome}`) }}</UiBadge>
          <span v-if="trial.exitCode !== null" class="muted small">
            {{ t('hooks.trial.facts', { code: trial.exitCode, ms: trial.durationMs }) }} ·
            {{ t(trial.sandboxed ? 'hooks.trial.sandboxed' : 'hooks.unconfined') }}
          </span>
        </div>
        <p v-if="!trial.matches" class="muted small">{{ t('hooks.trial.noMatch') }}</p>
        <pre v-if="trial.message" class="code text" tabindex="0">{{ translate(trial.message) }}</pre>
        <pre v-if="trial.output && trial.output !== trial.message" class="code text" tabindex="0">{{
          trial.output
        }}</pre>
        <h3 class="caption">{{ t('hooks.trial.input') }}</h3>
        <pre class="code text" tabindex="0">{{ JSON.stringify(JSON.parse(trial.input), null, 2) }}</pre>
      </template>
    </div>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('hooks.trial.done') }}</UiButton>
      <UiButton variant="primary" type="submit" :form="formId" :busy="action.busy">{{ t('hooks.trial.run') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.sample {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 12px;
}

.text {
  max-height: 160px;
  margin: 0;
  padding: 6px 8px;
  overflow: auto;
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>

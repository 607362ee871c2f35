<script setup lang="ts">
import {
  DEFAULT_HOOK_SECONDS,
  type HookEvent,
  hookEvents,
  hookValues,
  MAX_HOOK_SECONDS,
} from '@shared/domain/hook-terms';
import type { Hook } from '@shared/domain/hooks';
import { computed, reactive, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import { useConnection } from '../connection/store';

const examples: Record<HookEvent, { command: string; matcher: string }> = {
  PreToolUse: { command: 'node .claude/hooks/guard.js', matcher: 'Bash|Edit' },
  PostToolUse: { command: 'node scripts/after.js {tool} {ok}', matcher: 'Bash' },
  PostEdit: { command: 'npx prettier --write {path}', matcher: 'Edit|Write' },
  TaskEnd: { command: 'notify-send ForgePilot {ok}', matcher: 'ready|failed' },
};
const values = hookValues.map((name) => `{${name}}`).join(' ');

const { hook, projectId } = defineProps<{ hook: Hook | null; projectId?: string }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const connection = useConnection();
const action = useAction();
const eventGroup = useId();
const form = reactive({
  event: hook?.event ?? ('PreToolUse' as HookEvent),
  command: hook?.command ?? '',
  matcher: hook?.matcher ?? '',
  paths: hook?.paths ?? '',
  timeoutSeconds: hook?.timeoutSeconds ?? DEFAULT_HOOK_SECONDS,
  unconfined: hook?.unconfined ?? false,
});
const isEnd = computed(() => form.event === 'TaskEnd');

async function save(): Promise<void> {
  const request = { ...form, paths: isEnd.value ? '' : form.paths, projectId, replaces: hook?.id };
  if (!(await action.run(() => connection.broker.call('hooks.add', request)))) return;
  emit('saved');
  emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="t(hook ? 'hooks.form.edit' : 'hooks.add')"
    :description="t(projectId ? 'hooks.form.forProject' : 'hooks.form.forAll')"
    :width="560"
    :submit-label="t('hooks.form.save')"
    :action
    @submit="save"
    @close="emit('close')"
  >
    <div class="stack tight">
      <div class="row wrap events" role="radiogroup" :aria-label="t('hooks.form.event')">
        <label v-for="value in hookEvents" :key="value" class="row">
          <input v-model="form.event" type="radio" :name="eventGroup" :value />{{ t(`hooks.events.${value}`) }}
        </label>
      </div>
      <p class="muted small">{{ t(`hooks.eventHints.${form.event}`) }}</p>
    </div>
    <UiField v-slot="{ id }" :label="t('hooks.form.command')" :hint="t('hooks.form.commandHint', { values })">
      <input
        :id
        v-model="form.command"
        class="input code"
        required
        spellcheck="false"
        :placeholder="examples[form.event].command"
      />
    </UiField>
    <div class="filters">
      <UiField
        v-slot="{ id }"
        :label="t(isEnd ? 'hooks.form.statuses' : 'hooks.form.tools')"
        :hint="t('hooks.form.emptyHint')"
      >
        <input
          :id
          v-model="form.matcher"
          class="input code"
          spellcheck="false"
          :placeholder="examples[form.event].matcher"
        />
      </UiField>
      <UiField v-if="!isEnd" v-slot="{ id }" :label="t('hooks.form.paths')" :hint="t('hooks.form.emptyHint')">
        <input :id v-model="form.paths" class="input code" spellcheck="false" placeholder="*.ts" />
      </UiField>
      <UiField v-slot="{ id }" :label="t('hooks.form.timeout')">
        <input
          :id
          v-model.number="form.timeoutSeconds"
          class="input"
          type="number"
          required
          min="0.1"
          step="any"
          :max="MAX_HOOK_SECONDS"
        />
      </UiField>
    </div>
    <div class="stack tight">
      <label class="row"><input v-model="form.unconfined" type="checkbox" />{{ t('hooks.unconfine.confirm') }}</label>
      <p class="muted small">{{ t(form.unconfined ? 'hooks.unconfine.hint' : 'hooks.form.sandboxHint') }}</p>
    </div>
  </UiFormDialog>
</template>

<style scoped>
.events {
  gap: 4px 16px;
}

.filters {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 12px;
  align-items: start;
}
</style>

<script setup lang="ts">
import type { PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { ArrowDown, ArrowUp, Trash } from '@lucide/vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { linesOf } from '../../ui/lines';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import DecisionBar from '../approvals/DecisionBar.vue';
import { useTasks } from '../tasks/store';

const { task, plan } = defineProps<{ task: Task; plan: PlanVersion }>();
const emit = defineEmits<{ close: [] }>();
const tasks = useTasks();
const saving = useAction();

const prohibitions = ['forbiddenFiles', 'forbiddenCommands'] as const;
const draftName = `draft.plan.${task.id}.${plan.version}`;
const draft = useStored(draftName, {
  goal: plan.content.goal,
  steps: plan.content.steps.map(({ title, description = '' }, index) => ({ number: index + 1, title, description })),
  forbiddenFiles: plan.grant.forbiddenFiles.join('\n'),
  forbiddenCommands: plan.grant.forbiddenCommands.join('\n'),
});

function move(from: number, to: number): void {
  const { steps } = draft.value;
  steps.splice(to, 0, ...steps.splice(from, 1));
}

function close(): void {
  forgetStored(draftName);
  emit('close');
}

async function save(): Promise<void> {
  const edit = {
    ...draft.value,
    forbiddenFiles: linesOf(draft.value.forbiddenFiles),
    forbiddenCommands: linesOf(draft.value.forbiddenCommands),
  };
  if (await saving.run(() => tasks.call('plans.edit', { taskId: task.id, seen: task.sequence, ...edit }))) close();
}
</script>

<template>
  <form class="stack" :aria-label="t('plan.edit')" @submit.prevent="save">
    <UiField v-slot="{ id }" :label="t('plan.editor.goal')">
      <textarea :id v-model="draft.goal" class="input" required />
    </UiField>
    <ol class="stack">
      <li
        v-for="(step, index) in draft.steps"
        :key="step.number"
        class="stack tight"
        :aria-label="t('plan.editor.step', { number: index + 1 })"
      >
        <div class="row heading">
          <span class="muted small fixed number">{{ index + 1 }}</span>
          <input v-model="step.title" class="input grow medium" required :aria-label="t('plan.editor.title')" />
          <UiButton
            variant="quiet"
            :icon="ArrowUp"
            :label="t('plan.editor.up')"
            :disabled="index === 0"
            @click="move(index, index - 1)"
          />
          <UiButton
            variant="quiet"
            :icon="ArrowDown"
            :label="t('plan.editor.down')"
            :disabled="index === draft.steps.length - 1"
            @click="move(index, index + 1)"
          />
          <UiButton
            variant="quiet"
            :icon="Trash"
            :label="t('plan.editor.delete')"
            :disabled="draft.steps.length === 1"
            @click="draft.steps.splice(index, 1)"
          />
        </div>
        <textarea
          v-model="step.description"
          class="input description"
          :aria-label="t('plan.editor.description')"
          :placeholder="t('plan.editor.description')"
        />
      </li>
    </ol>
    <UiField
      v-for="name in prohibitions"
      :key="name"
      v-slot="{ id }"
      :label="t(`plan.editor.${name}.label`)"
      :hint="t(`plan.editor.${name}.hint`)"
    >
      <textarea :id v-model="draft[name]" class="input code" spellcheck="false" />
    </UiField>
    <DecisionBar>
      <UiError v-if="saving.error" :error="saving.error" />
      <div class="row wrap">
        <UiButton type="submit" variant="primary" :busy="saving.busy">{{ t('plan.editor.save') }}</UiButton>
        <UiButton variant="quiet" @click="close">{{ t('common.cancel') }}</UiButton>
      </div>
    </DecisionBar>
  </form>
</template>

<style scoped>
textarea {
  resize: none;
  field-sizing: content;
}

.heading {
  gap: 2px;
}

.number {
  width: 18px;
}

.description {
  width: calc(100% - 110px);
  margin-left: 20px;
}
</style>

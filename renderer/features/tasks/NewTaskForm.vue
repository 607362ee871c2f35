<script setup lang="ts">
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import {
  type ApprovalMode,
  approvalModes,
  modeEdits,
  type TaskBase,
  taskBases,
  type TaskMode,
  taskModes,
} from '@shared/domain/vocabulary';
import { computed, onMounted, ref, useTemplateRef } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import { useModels } from '../models/store';
import { useProjects } from '../projects/store';
import { useTasks } from './store';
import TaskError from './TaskError.vue';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const tasks = useTasks();
const models = useModels();
const starting = useAction();

const draftName = `draft.task.${project.id}`;
const draft = useStored(draftName, {
  goal: '',
  mode: 'execute' as TaskMode,
  approval: 'balanced' as ApprovalMode,
  base: 'current' as TaskBase,
  approvePlan: false,
  checks: '',
});
const showsChecks = ref(draft.value.checks !== '');
const edits = computed(() => modeEdits(draft.value.mode));
/** A task in mode `plan` goes on to edit once its plan is approved. */
const mayEdit = computed(() => edits.value || draft.value.mode === 'plan');

const modes = computed(() =>
  taskModes.map((value) => ({ value, label: t(`modes.${value}.label`), hint: t(`modes.${value}.hint`) })),
);
const approvals = computed(() =>
  approvalModes.map((value) => ({ value, label: t(`approvals.${value}.label`), hint: t(`approvals.${value}.hint`) })),
);
const bases = computed(() =>
  taskBases.map((value) => ({ value, label: t(`bases.${value}.label`), hint: t(`bases.${value}.hint`) })),
);

const form = useTemplateRef('form');
onMounted(() => form.value?.querySelector('textarea')?.focus());

async function start(): Promise<void> {
  const { goal, mode, approval, base, approvePlan, checks } = draft.value;
  if (!goal.trim()) return;
  if (edits.value && project.trust === 'read-only') {
    await projects.askTrust(project, true);
    if (projects.find(project.id)?.trust === 'read-only') return;
  }
  const checkLines = checks.split('\n').flatMap((line) => line.trim() || []);
  const editing = {
    approval,
    base,
    approvePlan: edits.value && approvePlan,
    checks: checkLines.length ? checkLines : undefined,
  };
  const request = { projectId: project.id, goal, mode, ...(mayEdit.value && editing) };
  if (await starting.run(() => tasks.create(request))) forgetStored(draftName);
}
</script>

<template>
  <form ref="form" class="stack" :aria-label="t('tasks.new')" @submit.prevent="start">
    <UiCallout v-if="project.demo" tone="accent">{{ t('demo.projectNote') }}</UiCallout>
    <UiCallout v-else-if="models.isMissing" tone="warning">
      <p>
        {{ t('models.missing') }} <RouterLink class="link medium" to="/models">{{ t('models.setUp') }}</RouterLink>
      </p>
    </UiCallout>

    <div class="composer">
      <UiTextarea
        v-model="draft.goal"
        class="goal"
        :aria-label="t('tasks.goal')"
        :placeholder="t('tasks.goalPlaceholder')"
        @submit="start"
      />
      <div class="row tools">
        <div class="row wrap grow options">
          <UiSelect v-model="draft.mode" quiet :label="t('tasks.mode')" :options="modes" />
          <template v-if="mayEdit">
            <UiSelect v-model="draft.approval" quiet :label="t('tasks.approval')" :options="approvals" />
            <UiSelect v-model="draft.base" quiet :label="t('tasks.base')" :options="bases" />
          </template>
        </div>
        <UiButton type="submit" variant="primary" :disabled="!draft.goal.trim()" :busy="starting.busy">
          {{ t('tasks.start') }}
        </UiButton>
      </div>
    </div>

    <TaskError v-if="starting.error" :error="starting.error" :project-id="project.id" />
    <div v-if="mayEdit" class="stack tight extras">
      <label v-if="edits" class="row">
        <input v-model="draft.approvePlan" type="checkbox" />
        {{ t('tasks.approvePlan') }}
        <span class="muted small truncate">{{ t('tasks.approvePlanHint') }}</span>
      </label>
      <UiDisclosure v-model:open="showsChecks">
        <template #summary
          ><span class="muted">{{ t('tasks.customChecks') }}</span></template
        >
        <UiField v-slot="{ id }" :label="t('tasks.checkCommands')" :hint="t('tasks.checkCommandsHint')">
          <textarea
            :id
            v-model="draft.checks"
            class="input code"
            rows="3"
            spellcheck="false"
            :placeholder="project.facts.checks.map(formatCommand).join('\n')"
          />
        </UiField>
      </UiDisclosure>
    </div>
  </form>
</template>

<style scoped>
.goal {
  min-height: 104px;
  padding: 12px 14px;
  font-size: 14px;
}

.tools {
  align-items: flex-end;
  padding: 6px 8px 8px 6px;
}

.options {
  gap: 0;
}

.extras {
  padding-inline: 2px;
}

.input {
  resize: vertical;
}
</style>

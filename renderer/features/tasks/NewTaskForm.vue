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
import { reviewTargets, useInputsDraft } from '../modes/draft';
import FileButton from '../modes/FileButton.vue';
import FileChips from '../modes/FileChips.vue';
import ReviewTarget from '../modes/ReviewTarget.vue';
import TaskDetails from '../modes/TaskDetails.vue';
import { useProjects } from '../projects/store';
import { useTasks } from './store';
import TaskError from './TaskError.vue';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const tasks = useTasks();
const models = useModels();
const starting = useAction();
const inputs = useInputsDraft(project.id);
const { details, attachments, patchFiles } = inputs;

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
const isReview = computed(() => draft.value.mode === 'review');
const isFix = computed(() => draft.value.mode === 'fix');
const canStart = computed(() =>
  isReview.value ? inputs.namesTarget.value : isFix.value || draft.value.goal.trim() !== '',
);

const modes = computed(() =>
  taskModes.map((value) => ({ value, label: t(`modes.${value}.label`), hint: t(`modes.${value}.hint`) })),
);
const approvals = computed(() =>
  approvalModes.map((value) => ({ value, label: t(`approvals.${value}.label`), hint: t(`approvals.${value}.hint`) })),
);
const bases = computed(() =>
  taskBases.map((value) => ({ value, label: t(`bases.${value}.label`), hint: t(`bases.${value}.hint`) })),
);
const targets = computed(() =>
  reviewTargets.map((value) => ({
    value,
    label: t(`inputs.targets.${value}.label`),
    hint: t(`inputs.targets.${value}.hint`),
  })),
);

// A list takes no empty value, and no profile has a blank name.
const USUAL_MODEL = ' ';
const profiles = computed(() => [
  { value: USUAL_MODEL, label: t('inputs.usualModel') },
  ...(models.overview.value?.profiles ?? []).map(({ name, model }) => ({
    value: name,
    label: name,
    hint: model === name ? undefined : model,
  })),
]);
const profile = computed({
  get: () => profiles.value.find(({ value }) => value === details.value.profile)?.value ?? USUAL_MODEL,
  set: (chosen) => (details.value.profile = chosen.trim()),
});

function takeFiles(files: File[]): void {
  void starting.run(() => inputs.attach(files));
}

/** Text is pasted and dropped as usual, also where a picture of it comes along, as from a spreadsheet. */
function onTransfer(event: Event, transfer: DataTransfer | null): void {
  const files = [...(transfer?.files ?? [])];
  if (
    files.length === 0 ||
    (event.type === 'paste' && transfer?.types.includes('text/html') && transfer.getData('text/plain'))
  )
    return;
  event.preventDefault();
  const isPatch = isReview.value && files.length === 1 && /\.(patch|diff)$/i.test(files[0]?.name ?? '');
  if (!isPatch) return takeFiles(files);
  details.value.target = 'patch';
  void starting.run(() => inputs.pickPatch(files));
}

const form = useTemplateRef('form');
onMounted(() => form.value?.querySelector('textarea')?.focus());

async function start(): Promise<void> {
  const { goal, mode, approval, base, approvePlan, checks } = draft.value;
  if (!canStart.value) return;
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
  const create = async (): Promise<void> =>
    tasks.create({
      ...request,
      ...(await inputs.toRequest(isReview.value)),
      profile: profile.value.trim() || undefined,
    });
  if (!(await starting.run(create))) return;
  forgetStored(draftName);
  inputs.forget();
}
</script>

<template>
  <form
    ref="form"
    class="stack"
    :aria-label="t('tasks.new')"
    @submit.prevent="start"
    @paste="onTransfer($event, $event.clipboardData)"
    @dragover.prevent
    @drop="onTransfer($event, $event.dataTransfer)"
  >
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
        :placeholder="t(isReview ? 'inputs.focus' : isFix ? 'inputs.bug' : 'tasks.goalPlaceholder')"
        @submit="start"
      />
      <FileChips v-model="attachments" class="files" />
      <div class="row tools">
        <div class="row wrap grow options">
          <UiSelect v-model="draft.mode" quiet :label="t('tasks.mode')" :options="modes" />
          <template v-if="mayEdit">
            <UiSelect v-model="draft.approval" quiet :label="t('tasks.approval')" :options="approvals" />
            <UiSelect v-model="draft.base" quiet :label="t('tasks.base')" :options="bases" />
          </template>
          <UiSelect v-if="isReview" v-model="details.target" quiet :label="t('inputs.target')" :options="targets" />
          <UiSelect
            v-if="profiles.length > 1 && !project.demo"
            v-model="profile"
            quiet
            :label="t('inputs.model')"
            :options="profiles"
          />
        </div>
        <FileButton :label="t('inputs.attach')" icon-only multiple @picked="takeFiles" />
        <UiButton type="submit" variant="primary" :disabled="!canStart" :busy="starting.busy">
          {{ t('tasks.start') }}
        </UiButton>
      </div>
    </div>

    <ReviewTarget
      v-if="isReview"
      v-model="details"
      v-model:files="patchFiles"
      @picked="starting.run(() => inputs.pickPatch($event))"
    />
    <TaskError v-if="starting.error" :error="starting.error" :project-id="project.id" />
    <div class="stack tight extras">
      <label v-if="edits" class="row">
        <input v-model="draft.approvePlan" type="checkbox" />
        {{ t('tasks.approvePlan') }}
        <span class="muted small truncate">{{ t('tasks.approvePlanHint') }}</span>
      </label>
      <TaskDetails v-model="details" />
      <UiDisclosure v-if="mayEdit" v-model:open="showsChecks">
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

.files {
  padding: 0 12px 4px;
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

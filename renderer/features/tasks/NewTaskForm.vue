<script setup lang="ts">
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import { checksOf } from '@shared/domain/project-checks';
import { intentOf, parseSlash, type SlashIntent } from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import {
  type ApprovalMode,
  approvalModes,
  modeEdits,
  type TaskBase,
  taskBases,
  type TaskMode,
  taskModes,
} from '@shared/domain/vocabulary';
import { computed, onMounted, ref, useTemplateRef, watch, watchEffect } from 'vue';
import { RouterLink, useRouter } from 'vue-router';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import { linesOf } from '../../ui/lines';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import ComposerBox from '../conversation/ComposerBox.vue';
import { useReferences } from '../conversation/references';
import { useModels } from '../models/store';
import { reviewTargets, useInputsDraft } from '../modes/draft';
import ReviewTarget from '../modes/ReviewTarget.vue';
import TaskDetails from '../modes/TaskDetails.vue';
import { useProjects } from '../projects/store';
import { chatProfiles } from '../settings/profiles';
import { useSettings } from '../settings/store';
import { useTasks } from './store';
import TaskError from './TaskError.vue';

type Start = Extract<SlashIntent, { do: 'start' }>;

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const tasks = useTasks();
const models = useModels();
const settings = useSettings();
const [references, router] = [useReferences(), useRouter()];
const { broker } = useConnection();
const where = { projectId: project.id };
const starting = useAction();
const inputs = useInputsDraft(project.id);
const { details, attachments, patchFiles } = inputs;

const draftName = `draft.task.${project.id}`;
const draft = useStored(draftName, {
  goal: '',
  mode: 'execute' as TaskMode,
  approval: null as ApprovalMode | null,
  base: null as TaskBase | null,
  approvePlan: false,
  checks: '',
});
const approval = computed({
  get: () =>
    draft.value.approval ?? project.preferences?.approval ?? settings.saved.value?.defaultApproval ?? 'balanced',
  set: (chosen) => (draft.value.approval = chosen),
});
const base = computed({
  get: () => draft.value.base ?? settings.saved.value?.defaultBase ?? 'current',
  set: (chosen) => (draft.value.base = chosen),
});
const showsChecks = ref(draft.value.checks !== '');
const checkLines = computed(() => {
  const lines = linesOf(draft.value.checks);
  return lines.length > 0 ? lines : undefined;
});
/** A command takes the place of the chosen mode. */
const slash = computed(() => parseSlash(draft.value.goal));
const intent = computed((): SlashIntent => {
  const { mode, goal } = draft.value;
  return slash.value ? intentOf(slash.value, null) : { do: 'start', mode, goal };
});
const mode = computed(() => (intent.value.do === 'start' ? intent.value.mode : null));
const refusal = ref('');
watch(slash, () => (refusal.value = ''));
const edits = computed(() => mode.value !== null && modeEdits(mode.value));
/** A task in mode `plan` goes on to edit once its plan is approved. */
const mayEdit = computed(() => edits.value || mode.value === 'plan');
const isReview = computed(() => !slash.value && mode.value === 'review');
const isFix = computed(() => mode.value === 'fix');
const needs = computed(() => (edits.value ? 'edit' : mode.value || intent.value.do === 'refuse' ? 'read' : 'check'));
const canStart = computed(
  () => may(needs.value) && (isReview.value ? inputs.namesTarget.value : isFix.value || draft.value.goal.trim() !== ''),
);
watchEffect(() => {
  if (!may('edit') && modeEdits(draft.value.mode)) draft.value.mode = 'analyze';
});

const modes = computed(() =>
  taskModes
    .filter((value) => may('edit') || !modeEdits(value))
    .map((value) => ({ value, label: t(`modes.${value}.label`), hint: t(`modes.${value}.hint`) })),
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
  ...chatProfiles(models.overview.value),
]);
const profile = computed({
  get: () => profiles.value.find(({ value }) => value === details.value.profile)?.value ?? USUAL_MODEL,
  set: (chosen) => (details.value.profile = chosen.trim()),
});

function takeFiles(files: File[]): void {
  const isPatch = isReview.value && files.length === 1 && /\.(patch|diff)$/i.test(files[0]?.name ?? '');
  if (isPatch) details.value.target = 'patch';
  void starting.run(() => (isPatch ? inputs.pickPatch(files) : inputs.attach(files)));
}

const box = useTemplateRef('box');
onMounted(() => box.value?.focus());

/** Returns whether the project may now be edited. */
async function askForTrust(): Promise<boolean> {
  if (project.trust === 'read-only') await projects.askTrust(project, true);
  return projects.find(project.id)?.trust !== 'read-only';
}

async function create({ mode, goal, criteria = [], untilMet, review }: Start): Promise<Task> {
  const editing = {
    approval: draft.value.approval ?? undefined,
    base: draft.value.base ?? undefined,
    approvePlan: modeEdits(mode) && draft.value.approvePlan,
    checks: checkLines.value,
  };
  const given = await inputs.toRequest(isReview.value);
  const referenced = references.of(where);
  const task = await broker.call('tasks.create', {
    projectId: project.id,
    goal,
    mode,
    ...((modeEdits(mode) || mode === 'plan') && editing),
    ...given,
    criteria: [...(given.criteria ?? []), ...criteria],
    untilMet,
    review: review ?? given.review,
    references: referenced,
    strictMentions: true,
    profile: profile.value.trim() || undefined,
  });
  forgetStored(draftName);
  inputs.forget();
  references.remove(where, referenced);
  return task;
}

async function runChecks(): Promise<Task> {
  const task = await broker.call('checks.run', {
    projectId: project.id,
    checks: checkLines.value,
  });
  draft.value.goal = '';
  return task;
}

async function start(): Promise<void> {
  const chosen = intent.value;
  if (!canStart.value) return;
  if (chosen.do === 'refuse') refusal.value = t(`slash.refusals.${chosen.why}`);
  if (chosen.do === 'refuse' || (edits.value && !(await askForTrust()))) return;
  await starting.run(async () => {
    const task = await (chosen.do === 'start' ? create(chosen) : runChecks());
    await router.push(`/tasks/${tasks.remember(task).id}`);
  });
}
</script>

<template>
  <form
    class="stack"
    :aria-label="t('tasks.new')"
    @submit.prevent="start"
    @paste="box?.onTransfer($event, $event.clipboardData)"
    @dragover.prevent
    @drop="box?.onTransfer($event, $event.dataTransfer)"
  >
    <UiCallout v-if="project.demo" tone="accent">{{ t('demo.projectNote') }}</UiCallout>
    <UiCallout v-else-if="models.isMissing" tone="warning">
      <p>
        {{ t('models.missing') }} <RouterLink class="link medium" to="/models">{{ t('models.setUp') }}</RouterLink>
      </p>
    </UiCallout>

    <ComposerBox
      ref="box"
      v-model="draft.goal"
      v-model:files="attachments"
      :where
      :label="t('tasks.goal')"
      :placeholder="t(isReview ? 'inputs.focus' : isFix ? 'inputs.bug' : 'tasks.goalPlaceholder')"
      @submit="start"
      @picked="takeFiles"
    >
      <template #options>
        <UiSelect v-if="!slash" v-model="draft.mode" quiet :label="t('tasks.mode')" :options="modes" />
        <template v-if="mayEdit">
          <UiSelect v-model="approval" quiet :label="t('tasks.approval')" :options="approvals" />
          <UiSelect v-model="base" quiet :label="t('tasks.base')" :options="bases" />
        </template>
        <UiSelect v-if="isReview" v-model="details.target" quiet :label="t('inputs.target')" :options="targets" />
        <UiSelect
          v-if="profiles.length > 1 && !project.demo"
          v-model="profile"
          quiet
          :label="t('inputs.model')"
          :options="profiles"
        />
      </template>
      <UiButton type="submit" variant="primary" :needs :disabled="!canStart" :busy="starting.busy">
        {{ t('tasks.start') }}
      </UiButton>
    </ComposerBox>

    <UiCallout v-if="refusal" role="status">{{ refusal }}</UiCallout>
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
            :placeholder="checksOf(project).map(formatCommand).join('\n')"
          />
        </UiField>
      </UiDisclosure>
    </div>
  </form>
</template>

<style scoped>
.extras {
  padding-inline: 2px;
}

.input {
  resize: vertical;
}
</style>

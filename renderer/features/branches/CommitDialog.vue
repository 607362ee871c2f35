<script setup lang="ts">
import type { CommitPreview } from '@shared/domain/commit';
import type { Task } from '@shared/domain/task';
import { isCommitOutdated, shortCommit } from '@shared/domain/ways-out';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

const ways = ['commit', 'keep', 'cherryPick'] as const;
type Way = (typeof ways)[number];

const { task } = defineProps<{ task: Task }>();
const emit = defineEmits<{ close: [] }>();
const tasks = useTasks();
const { broker } = useConnection();
const committing = useAction();
const way = ref<Way>('commit');
const preview = useFetched((broker) => broker.call('branches.previewCommit', { taskId: task.id }));
const draftName = `draft.commit.${task.id}`;
/** What the user has typed survives closing the dialog and reloading the window. */
const edited = useStored<{ text?: string }>(draftName, {});
const message = computed({
  get: () => edited.value.text ?? preview.value?.message ?? '',
  set: (text) => (edited.value = text === preview.value?.message ? {} : { text }),
});
const canCommit = computed(() => preview.value !== undefined && !preview.error && message.value.trim() !== '');

function optionsFor({ branch, currentBranch }: CommitPreview): { value: Way; label: string; hint: string }[] {
  const names = { branch, current: currentBranch ?? t('commit.detachedHead') };
  return ways.map((value) => ({
    value,
    label: t(`commit.ways.${value}.label`, names),
    hint: t(`commit.ways.${value}.hint`, names),
  }));
}

function notesFor({ leavesOutUncommitted, skipped, message: earlier }: CommitPreview): string[] {
  const replaced = isCommitOutdated(task) || message.value !== earlier ? task.commit : null;
  return [
    ...(replaced ? [t('commit.replaces', { id: shortCommit(replaced) })] : []),
    ...(leavesOutUncommitted ? [t('commit.leavesOut')] : []),
    ...skipped.map((what) => t(`commit.skipped.${what}`)),
  ];
}

async function commit(): Promise<void> {
  if (!canCommit.value) return;
  const request = { taskId: task.id, seen: task.sequence, message: message.value };
  if (!(await committing.run(async () => tasks.remember(await broker.call(`branches.${way.value}`, request))))) return;
  forgetStored(draftName);
  emit('close');
}

// The field comes with the preview, after the dialog has placed the focus.
watch(useTemplateRef<HTMLElement>('field'), (field) => field?.focus());
watch(way, () => (committing.error = null));
// The dialog is about the change as it was shown.
watch(
  [() => task.tree, () => JSON.stringify(task.excluded)],
  () => committing.busy || committing.error || emit('close'),
);
</script>

<template>
  <UiDialog :title="t('commit.title')" :description="t('commit.description')" :width="620" @close="emit('close')">
    <TaskError v-if="preview.error" :error="preview.error" :project-id="task.projectId">
      <UiButton :busy="preview.loading" @click="preview.reload">{{ t('common.retry') }}</UiButton>
    </TaskError>
    <UiLoading v-else-if="!preview.value" />
    <template v-else>
      <TaskError v-if="committing.error" :error="committing.error" :project-id="task.projectId" />
      <UiCallout v-else-if="task.verdict === 'failed' || task.verdict === 'notRun'" tone="warning">
        {{ t(`verdicts.${task.verdict}.label`) }}
      </UiCallout>
      <UiField v-slot="{ id }" :label="t('commit.message')">
        <textarea
          :id
          ref="field"
          v-model="message"
          class="input code message"
          rows="6"
          @keydown.ctrl.enter="commit"
          @keydown.meta.enter="commit"
        />
        <p class="row muted small">
          <span class="grow truncate">{{ t('commit.author', { author: preview.value.author }) }}</span>
          <button v-if="edited.text !== undefined" type="button" class="link" @click="edited = {}">
            {{ t('commit.redraft') }}
          </button>
        </p>
      </UiField>
      <UiChoice v-model="way" :label="t('commit.destination')" :options="optionsFor(preview.value)" />
      <UiCallout v-if="notesFor(preview.value).length > 0">
        <p v-for="note in notesFor(preview.value)" :key="note" class="small">{{ note }}</p>
      </UiCallout>
    </template>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="primary" :disabled="!canCommit" :busy="committing.busy" @click="commit">
        {{ t(`commit.ways.${way}.confirm`) }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.message {
  height: auto;
  padding-block: 8px;
  resize: vertical;
  scrollbar-width: thin;
}
</style>

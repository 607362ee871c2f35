<script setup lang="ts">
import { intentOf, parseSlash, type SlashIntent } from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ArrowUp } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import { useConnection } from '../connection/store';
import { useOutcome } from '../history/outcome';
import { readAttachable } from '../modes/files';
import { useLayout } from '../shell/layout';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';
import ComposerBox from './ComposerBox.vue';
import { keepFiles, useKeptFiles } from './kept-files';
import { useReferences } from './references';
import { type Inputs, requestFrom } from './slash-actions';

const { task } = defineProps<{ task: Task }>();
const emit = defineEmits<{ sent: [] }>();
const [tasks, references, router, layout] = [useTasks(), useReferences(), useRouter(), useLayout()];
const outcome = useOutcome();
const { broker } = useConnection();
const [sending, attaching] = [useAction(), useAction()];
const taskId = task.id;
const where = { projectId: task.projectId, taskId };
const draftName = `draft.message.${taskId}`;
const draft = useStored(draftName, '');
const files = useKeptFiles(draftName);
/** What became of a command, or why it cannot be carried out. */
const note = ref('');
const error = computed(() => attaching.error ?? sending.error);
const placeholder = computed(() => {
  if (task.status === 'completed' && task.applied) return t('composer.applied');
  return t(`composer.${task.waitingFor?.kind ?? (isRunning(task.status) ? 'running' : 'idle')}`);
});
watch(draft, (text) => text && (note.value = ''), { flush: 'sync' });

async function compact(): Promise<void> {
  note.value = t('slash.compacting');
  const result = await broker.call('composer.compact', { taskId }).finally(() => (note.value = ''));
  if (result.outcome !== 'compacted') note.value = t(`slash.${result.outcome}`);
}

/** Returns the task that the conversation goes on in, where one is concerned. */
async function carryOut(intent: Exclude<SlashIntent, { do: 'refuse' }>, inputs: Inputs): Promise<Task | void> {
  switch (intent.do) {
    case 'send': {
      const { text, criteria, untilMet } = intent;
      return broker.call('tasks.send', { taskId, text, criteria, untilMet, ...inputs });
    }
    case 'start':
    case 'reviewChange':
      return broker.call('tasks.create', await requestFrom(broker, task, intent, inputs));
    case 'approve':
      return broker.call('tasks.approve', { taskId, seen: task.sequence });
    case 'resume':
    case 'recheck':
      return broker.call(`tasks.${intent.do}`, { taskId });
    case 'runChecks':
      return broker.call('checks.run', { projectId: task.projectId });
    case 'compact':
      return compact();
    case 'rollback':
      outcome.dialog = task.applied || task.inPlace ? 'rollback' : 'discard';
      return;
    case 'showContext':
      layout.hidesPane = false;
      await router.push(`/tasks/${taskId}?pane=context`);
  }
}

async function send(): Promise<void> {
  const [text, attached, referenced] = [draft.value, files.value, references.of(where)];
  if (!text.trim()) return;
  const slash = parseSlash(text);
  const intent: SlashIntent = slash ? intentOf(slash, task) : { do: 'send', text };
  [attaching.error, note.value] = [null, intent.do === 'refuse' ? t(`slash.refusals.${intent.why}`) : ''];
  if (intent.do === 'refuse') return;
  await sending.run(async () => {
    const attachments = attached.map(({ upload }) => upload);
    const next = await carryOut(intent, { attachments, references: referenced, strictMentions: true });
    // What was added while the message was on its way stays. The page may be gone by now, and its watchers with it.
    if (draft.value.startsWith(text)) draft.value = draft.value.slice(text.length);
    if (!draft.value) forgetStored(draftName);
    if ('text' in intent || 'goal' in intent) {
      keepFiles(draftName, (files.value = files.value.filter((file) => !attached.includes(file))));
      references.remove(where, referenced);
    }
    emit('sent');
    if (next && tasks.remember(next).id !== taskId) await router.push(`/tasks/${next.id}`);
  });
}

function attach(given: File[]): void {
  void attaching.run(async () => {
    const added = await readAttachable(given, files.value);
    files.value = [...files.value, ...added];
  });
}
</script>

<template>
  <form v-if="task.actions.includes('send')" class="stack" @submit.prevent="send">
    <TaskError v-if="error" :error :project-id="task.projectId" />
    <UiCallout v-if="note" role="status">{{ note }}</UiCallout>
    <ComposerBox
      v-model="draft"
      v-model:files="files"
      :where
      :task
      :label="t('composer.label')"
      :placeholder
      @submit="send"
      @picked="attach"
    >
      <UiButton
        type="submit"
        variant="primary"
        :icon="ArrowUp"
        :label="t('composer.send')"
        :disabled="!draft.trim()"
        :busy="sending.busy"
      />
    </ComposerBox>
  </form>
</template>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { MessageCircleQuestionMark } from '@lucide/vue';
import { computed, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { forgetStored, useStored } from '../../ui/stored';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiCard from '../../ui/UiCard.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import FileAnswer from '../modes/FileAnswer.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';
import type { EntryOf } from './entries';

const { task, entry } = defineProps<{ task: Task; entry: EntryOf<'questions'> }>();
const tasks = useTasks();
const sending = useAction();
const id = useId();
const verdicts = { yes: 'questions.accept', no: 'questions.decline' } as const;

const draftName = `draft.answers.${task.id}.${entry.sequence}`;
const drafts = useStored(
  draftName,
  entry.questions.map(() => ({ one: '', several: [] as string[], typed: '' })),
);
const answers = computed(() =>
  drafts.value.map(({ one, several, typed }) => [one, ...several, typed.trim()].filter(Boolean).join('; ')),
);
const isComplete = computed(() =>
  entry.questions.every(({ kind }, index) => (kind === 'confirm' ? drafts.value[index]?.one : answers.value[index])),
);
const isOpen = computed(
  () =>
    task.actions.includes('answer') && task.waitingFor?.kind === 'answers' && task.waitingFor.callId === entry.callId,
);
const rows = computed(() => drafts.value.map((draft, index) => ({ draft, ...entry.questions[index] })));

async function send(): Promise<void> {
  if (!isComplete.value) return;
  if (await sending.run(() => tasks.call('tasks.answer', { taskId: task.id, answers: answers.value })))
    forgetStored(draftName);
}
</script>

<template>
  <UiCard :icon="MessageCircleQuestionMark" :title="t('questions.title')" :waiting="isOpen">
    <template #status>
      <UiBadge v-if="entry.answers">{{ t('questions.answered') }}</UiBadge>
    </template>
    <form v-if="isOpen" class="stack form" @submit.prevent="send">
      <div
        v-for="({ text, kind, options, draft }, index) in rows"
        :key="index"
        class="stack question"
        role="group"
        :aria-labelledby="`${id}-${index}`"
      >
        <p :id="`${id}-${index}`" class="medium verbatim">{{ text }}</p>
        <FileAnswer v-if="kind === 'file'" v-model="draft.typed" :task :options :aria-labelledby="`${id}-${index}`" />
        <template v-else>
          <UiCallout v-if="kind === 'confirm'" tone="warning">
            <p class="small">{{ t('questions.risk') }}</p>
            <div class="row verdicts">
              <label v-for="(label, value) in verdicts" :key="value" class="row">
                <input v-model="draft.one" type="radio" :name="`${id}-${index}`" :value />
                {{ t(label) }}
              </label>
            </div>
          </UiCallout>
          <label v-for="option in kind === 'confirm' ? [] : options" :key="option" class="row">
            <input v-if="kind === 'multiple'" v-model="draft.several" type="checkbox" :value="option" />
            <input v-else v-model="draft.one" type="radio" :name="`${id}-${index}`" :value="option" />
            {{ option }}
          </label>
          <UiTextarea
            v-model="draft.typed"
            class="input"
            :aria-labelledby="`${id}-${index}`"
            :placeholder="
              t(
                kind === 'confirm'
                  ? 'questions.note'
                  : options?.length
                    ? 'questions.otherAnswer'
                    : 'questions.yourAnswer',
              )
            "
            @submit="send"
          />
        </template>
      </div>
      <TaskError v-if="sending.error" :error="sending.error" :project-id="task.projectId" />
      <div>
        <UiButton type="submit" variant="primary" :disabled="!isComplete" :busy="sending.busy">{{
          t('questions.send')
        }}</UiButton>
      </div>
    </form>
    <template v-else>
      <div v-for="({ text }, index) in entry.questions" :key="index">
        <p class="muted verbatim">{{ text }}</p>
        <p class="verbatim">{{ entry.answers?.[index] }}</p>
      </div>
    </template>
  </UiCard>
</template>

<style scoped>
.form {
  gap: 14px;
}

.verdicts {
  gap: 20px;
}

.question {
  gap: 6px;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed, useTemplateRef, watchPostEffect } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import TaskError from '../tasks/TaskError.vue';
import { useTasks } from '../tasks/store';
import { type Draft, useComments } from './comments';

const { task, draft } = defineProps<{ task: Task; draft: Draft }>();
const emit = defineEmits<{ leave: [] }>();
const tasks = useTasks();
const comments = useComments();
const sending = useAction();
const form = useTemplateRef('form');
const title = computed(() => (draft.hunk ? t('comment.rewrite') : t('comment.onLine', { line: draft.line })));

function close(): void {
  comments.drop(draft.key);
  emit('leave');
}

async function send(): Promise<void> {
  const { text, path, line, hunk } = draft;
  const about = hunk ? { hunk } : { path, line };
  if (text.trim() && (await sending.run(() => tasks.call('tasks.send', { taskId: task.id, text, about })))) close();
}

/** Only Cancel throws typed text away. */
function onEscape(event: KeyboardEvent): void {
  if (event.isComposing) return;
  if (draft.text.trim()) emit('leave');
  else close();
}

watchPostEffect(() => {
  if (!form.value || comments.wanted !== draft.key) return;
  form.value.querySelector('textarea')?.focus({ preventScroll: true });
  comments.wanted = null;
});
</script>

<template>
  <form ref="form" class="stack composer" :aria-label="title" @submit.prevent="send" @keydown.esc="onEscape">
    <span class="muted small medium">{{ title }}</span>
    <UiTextarea
      :model-value="draft.text"
      rows="2"
      :readonly="sending.busy"
      :aria-label="title"
      :placeholder="t(draft.hunk ? 'comment.rewriteHint' : 'comment.onLineHint')"
      @update:model-value="comments.write(draft.key, $event)"
      @submit="send"
    />
    <TaskError v-if="sending.error" :error="sending.error" :project-id="task.projectId" />
    <div class="row buttons">
      <UiButton variant="quiet" @click="close">{{ t('comment.cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :disabled="!draft.text.trim()" :busy="sending.busy">
        {{ t('comment.send') }}
      </UiButton>
    </div>
  </form>
</template>

<style scoped>
form {
  --gap: 4px;
  padding: 8px 8px 8px 12px;
}

form > textarea {
  max-height: 120px;
}

.buttons {
  justify-content: flex-end;
  gap: 4px;
}
</style>

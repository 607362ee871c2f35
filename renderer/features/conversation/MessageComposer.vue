<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ArrowUp } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

const { task } = defineProps<{ task: Task }>();
const emit = defineEmits<{ sent: [] }>();
const tasks = useTasks();
const sending = useAction();
const draft = useStored(`draft.message.${task.id}`, '');
const placeholder = computed(() => {
  if (task.status === 'completed' && task.applied) return t('composer.applied');
  return t(`composer.${task.waitingFor?.kind ?? (isRunning(task.status) ? 'running' : 'idle')}`);
});

async function send(): Promise<void> {
  const text = draft.value;
  if (!text.trim() || !(await sending.run(() => tasks.send(task.id, text)))) return;
  // What was typed while the message was on its way stays.
  if (draft.value.startsWith(text)) draft.value = draft.value.slice(text.length);
  emit('sent');
}
</script>

<template>
  <form v-if="task.actions.includes('send')" class="stack" @submit.prevent="send">
    <TaskError v-if="sending.error" :error="sending.error" :project-id="task.projectId" />
    <div class="row composer">
      <UiTextarea v-model="draft" class="text" rows="1" :aria-label="t('composer.label')" :placeholder @submit="send" />
      <UiButton
        type="submit"
        variant="primary"
        :icon="ArrowUp"
        :label="t('composer.send')"
        :disabled="!draft.trim()"
        :busy="sending.busy"
      />
    </div>
  </form>
</template>

<style scoped>
.composer {
  align-items: flex-end;
  padding: 6px 6px 6px 12px;
}

.text {
  padding-block: 4px;
}
</style>

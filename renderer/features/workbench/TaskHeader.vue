<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { CircleSlash, Pause, Play, ReceiptText, Search } from '@lucide/vue';
import { ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import ReceiptDialog from '../audit/ReceiptDialog.vue';
import { useCommands } from '../commands/registry';
import { searchAddress } from '../search/store';
import { useTasks } from '../tasks/store';
import { toneOf } from '../tasks/task-state';
import TaskError from '../tasks/TaskError.vue';

const { task } = defineProps<{ task: Task }>();
const tasks = useTasks();
const router = useRouter();
const acting = useAction();
const confirmingCancel = ref(false);
const showsReceipt = ref(false);

function act(action: 'pause' | 'resume' | 'cancel'): void {
  void acting.run(() => tasks.call(`tasks.${action}`, { taskId: task.id }));
}

/** A cancelled change can no longer be applied, so only then is there something to lose. */
function cancel(): void {
  if (task.worktree && task.changes.length > 0) confirmingCancel.value = true;
  else act('cancel');
}

useCommands(() => {
  const [group, allows] = [t('frame.groups.task'), new Set(task.actions)];
  return [
    allows.has('pause') && { id: 'task.pause', group, title: t('actions.pause'), run: () => act('pause') },
    allows.has('resume') && { id: 'task.resume', group, title: t('actions.resume'), run: () => act('resume') },
    allows.has('cancel') && { id: 'task.cancel', group, title: t('actions.cancel'), run: cancel },
    { id: 'task.receipt', group, title: t('receipt.title'), run: () => (showsReceipt.value = true) },
  ];
});

watch(
  () => task.status,
  () => (acting.error = null),
);
</script>

<template>
  <header class="row bar">
    <h1 class="truncate" :title="task.goal">{{ task.title }}</h1>
    <UiBadge :tone="toneOf(task)" role="status" :aria-label="t('tasks.status')">{{
      t(`statuses.${task.status}`)
    }}</UiBadge>
    <span class="grow" />
    <span class="muted small truncate about">
      {{ t('tasks.inMode', { mode: t(`modes.${task.mode}.label`) }) }}
    </span>
    <UiBadge v-if="task.model.scripted" tone="accent">{{ t('demo.scripted') }}</UiBadge>
    <UiButton
      variant="quiet"
      :icon="Search"
      :label="t('search.inTask')"
      @click="router.push(searchAddress({ projectId: task.projectId, taskId: task.id }))"
    />
    <UiButton variant="quiet" :icon="ReceiptText" @click="showsReceipt = true">{{ t('receipt.title') }}</UiButton>
    <UiButton v-if="task.actions.includes('pause')" :icon="Pause" @click="act('pause')">{{
      t('actions.pause')
    }}</UiButton>
    <UiButton v-if="task.actions.includes('resume')" :icon="Play" @click="act('resume')">{{
      t('actions.resume')
    }}</UiButton>
    <UiButton v-if="task.actions.includes('cancel')" variant="quiet" :icon="CircleSlash" @click="cancel">{{
      t('actions.cancel')
    }}</UiButton>
  </header>
  <TaskError v-if="acting.error" class="refusal" :error="acting.error" :project-id="task.projectId" />
  <ReceiptDialog v-if="showsReceipt" :task @close="showsReceipt = false" />
  <UiConfirm
    v-if="confirmingCancel"
    :title="t('actions.cancelTitle')"
    :description="t('actions.cancelEffect')"
    :confirm-label="t('actions.cancel')"
    @confirm="act('cancel')"
    @close="confirmingCancel = false"
  />
</template>

<style scoped>
.bar {
  height: var(--strip-height);
  padding-right: 5px;
}

.about {
  flex: none;
  max-width: 22%;
}

.refusal {
  margin: 12px 16px;
}
</style>

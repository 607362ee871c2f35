<script setup lang="ts">
import type { BrokerProtocol } from '@shared/api';
import type { Task } from '@shared/domain/task';
import type { Params } from '@shared/rpc/peer';
import { Check } from '@lucide/vue';
import { nextTick, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { forgetStored, useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import DecisionBar from '../approvals/DecisionBar.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

const { task, about, approval } = defineProps<{
  task: Task;
  about: 'plan' | 'approval';
  approval: Pick<Params<BrokerProtocol, 'tasks.approve'>, 'base' | 'allow' | 'scope'>;
  approveLabel: string;
}>();
const tasks = useTasks();
const deciding = useAction();
const root = useTemplateRef('root');

const draftName = `draft.feedback.${task.id}.${about}`;
const feedback = useStored(draftName, '');
const isRejecting = ref(feedback.value !== '');

async function beginRejecting(): Promise<void> {
  isRejecting.value = true;
  await nextTick();
  root.value?.$el.querySelector('textarea')?.focus();
}

async function decide(approved: boolean): Promise<void> {
  const decision = { taskId: task.id, seen: task.sequence };
  const message = feedback.value.trim() || undefined;
  const send = (): Promise<Task> =>
    approved
      ? tasks.call('tasks.approve', { ...decision, ...approval })
      : tasks.call('tasks.reject', { ...decision, message });
  if (await deciding.run(send)) forgetStored(draftName);
}

/** The next request can appear under the pointer, where the second half of a double click would approve it unread. */
function approve({ detail: clickCount }: MouseEvent): void {
  if (clickCount < 2) void decide(true);
}
</script>

<template>
  <DecisionBar ref="root">
    <TaskError v-if="deciding.error" :error="deciding.error" :project-id="task.projectId" />
    <template v-if="isRejecting">
      <UiTextarea
        v-model="feedback"
        class="input"
        :aria-label="t(`${about}.feedback`)"
        :placeholder="t(`${about}.feedback`)"
        @submit="decide(false)"
      />
      <div class="row wrap">
        <UiButton variant="primary" :busy="deciding.busy" @click="decide(false)">{{
          t(`${about}.confirmReject`)
        }}</UiButton>
        <UiButton variant="quiet" @click="isRejecting = false">{{ t('common.goBack') }}</UiButton>
      </div>
    </template>
    <slot v-if="!isRejecting" />
    <div v-if="!isRejecting" class="row wrap">
      <UiButton
        v-if="task.actions.includes('approve')"
        variant="primary"
        :icon="Check"
        :busy="deciding.busy"
        @click="approve"
      >
        {{ approveLabel }}
      </UiButton>
      <slot name="actions" />
      <UiButton v-if="task.actions.includes('reject')" @click="beginRejecting">{{ t(`${about}.reject`) }}</UiButton>
    </div>
  </DecisionBar>
</template>

<script setup lang="ts">
import type { Change } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import { FileCode, RotateCcw } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import { codeAddress } from '../code/address';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';
import ChoiceButtons from './ChoiceButtons.vue';
import type { Choices } from './choices';

const { task, change } = defineProps<{ task: Task; change: Change; choices: Choices }>();
const [router, tasks] = [useRouter(), useTasks()];
const restoring = useAction();
const confirming = ref(false);
const step = computed(() => {
  const title = change.step && task.plan?.content.steps[change.step - 1]?.title;
  return change.step && title ? t('file.step', { number: change.step, title }) : null;
});

function edit(): void {
  const place = { path: change.path, line: change.hunks[0]?.newStart };
  void router.push(codeAddress({ projectId: task.projectId, taskId: task.id }, place));
}

function restore(): void {
  void restoring.run(() => tasks.call('tasks.restore', { taskId: task.id, seen: task.sequence, path: change.path }));
}

// A question or a refusal is about the file as it was.
watch([() => change.path, () => task.tree, () => task.status], () => {
  confirming.value = false;
  restoring.error = null;
});
</script>

<template>
  <div class="stack file-header" role="group" :aria-label="change.path">
    <div class="row top">
      <h2 class="truncate grow" :title="change.path">{{ change.path.split('/').at(-1) }}</h2>
      <UiButton
        v-if="change.operation !== 'delete'"
        variant="quiet"
        :icon="FileCode"
        :label="t('editor.openIn')"
        @click="edit"
      />
      <UiButton
        v-if="task.actions.includes('restore')"
        variant="quiet"
        :icon="RotateCcw"
        :label="t('file.restore')"
        :busy="restoring.busy"
        @click="confirming = true"
      />
      <ChoiceButtons
        v-if="choices.offered"
        of="File"
        :acceptance="choices.acceptanceOf(change)"
        @choose="choices.choose({ change, accept: $event })"
      />
    </div>
    <div v-if="change.reason || step" class="small why">
      <p v-if="change.reason" class="verbatim">{{ change.reason }}</p>
      <p v-if="step" class="muted verbatim">{{ step }}</p>
    </div>
    <UiCallout v-if="change.testFlag" class="small warning" tone="warning">
      {{ t(`file.testFlags.${change.testFlag}.warning`) }}
    </UiCallout>
    <TaskError v-if="restoring.error" :error="restoring.error" :project-id="task.projectId" />
    <UiConfirm
      v-if="confirming"
      :title="t('file.restoreTitle')"
      :description="t(task.inPlace ? 'inPlace.restoreEffect' : 'file.restoreEffect')"
      :confirm-label="t('file.restoreConfirm')"
      @confirm="restore"
      @close="confirming = false"
    >
      <pre class="block">{{ change.path }}</pre>
    </UiConfirm>
  </div>
</template>

<style scoped>
.file-header {
  --gap: 0;
  flex: none;
  padding: 6px 12px 6px 16px;
  border-bottom: 1px solid var(--border);
}

.top {
  min-height: var(--control-height);
}

.why {
  display: flex;
  flex-wrap: wrap;
  column-gap: 10px;
  max-height: 74px;
  padding-bottom: 2px;
  overflow: auto;
  scrollbar-width: thin;
}

.file-header > .warning {
  margin-block: 4px;
  padding: 5px 10px;
}
</style>

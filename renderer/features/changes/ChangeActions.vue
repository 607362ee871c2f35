<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Check, CircleCheck, CircleDashed, CircleX, Undo2 } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

const { task } = defineProps<{ task: Task }>();
const tasks = useTasks();
const writing = useAction();
const confirming = ref<'apply' | 'undo' | null>(null);

/** A task that was to apply itself, and could not, carries the reason. */
const refusal = computed(
  () => writing.error ?? (task.waitingFor?.kind === 'patch' && !writing.busy ? task.error : null),
);
const undoKind = computed(() => (task.applied ? 'rollback' : 'discard'));
const hasOwnChange = computed(() => task.changes.length > 0 && task.mode !== 'review');
const verdictLooks = {
  passed: { icon: CircleCheck, tone: 'success' },
  failed: { icon: CircleX, tone: 'danger' },
  notRun: { icon: CircleDashed, tone: 'warning' },
  unchecked: { icon: CircleDashed, tone: 'neutral' },
};

function apply(): void {
  void writing.run(() => tasks.call('tasks.apply', { taskId: task.id, seen: task.sequence }));
}

function undo(): void {
  void writing.run(() => tasks.call('tasks.rollback', { taskId: task.id }));
}

// A question or a refusal is about the task as it was.
watch(
  () => task.sequence,
  () => (confirming.value = null),
);
watch(
  () => task.status,
  () => (writing.error = null),
);
</script>

<template>
  <footer
    v-if="hasOwnChange || task.actions.includes('apply') || task.actions.includes('rollback')"
    class="stack actions"
  >
    <TaskError v-if="refusal" :error="refusal" :project-id="task.projectId" />
    <div class="row wrap">
      <span class="row verdict">
        <template v-if="hasOwnChange">
          <component :is="verdictLooks[task.verdict].icon" class="toned" :data-tone="verdictLooks[task.verdict].tone" />
          {{ t(`verdicts.${task.verdict}.label`) }}
        </template>
      </span>
      <div class="row">
        <UiButton
          v-if="task.actions.includes('rollback')"
          :icon="task.applied ? Undo2 : undefined"
          :disabled="writing.busy"
          @click="confirming = 'undo'"
        >
          {{ t(`actions.${undoKind}`) }}
        </UiButton>
        <UiButton
          v-if="task.actions.includes('apply')"
          :variant="task.verdict === 'failed' ? 'plain' : 'primary'"
          :icon="Check"
          :busy="writing.busy"
          @click="task.verdict === 'passed' ? apply() : (confirming = 'apply')"
        >
          {{ t('actions.apply') }}
        </UiButton>
      </div>
    </div>

    <UiConfirm
      v-if="confirming === 'apply' && task.verdict !== 'passed'"
      :title="t(`verdicts.${task.verdict}.label`)"
      :description="t(`verdicts.${task.verdict}.warning`)"
      :confirm-label="t('actions.applyAnyway')"
      @confirm="apply"
      @close="confirming = null"
    />
    <UiConfirm
      v-if="confirming === 'undo'"
      :title="t(`actions.${undoKind}Title`)"
      :description="t(`actions.${undoKind}Effect`)"
      :confirm-label="t(`actions.${undoKind}`)"
      @confirm="undo"
      @close="confirming = null"
    >
      <pre v-if="task.applied?.length" class="block">{{ task.applied.join('\n') }}</pre>
    </UiConfirm>
  </footer>
</template>

<style scoped>
.actions {
  flex: none;
  padding: 10px 12px 10px 16px;
  border-top: 1px solid var(--border);
}

.verdict {
  flex: auto;
  min-height: var(--control-height);
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ArrowDownToLine, Flag, History, Undo2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import type { EntryOf } from '../conversation/entries';
import MilestoneLine from '../conversation/MilestoneLine.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';

const { task, entry, isSetAside } = defineProps<{
  task: Task;
  entry: EntryOf<'checkpoint' | 'rewound' | 'restored' | 'updated'>;
  isSetAside: boolean;
}>();
const tasks = useTasks();
const rewinding = useAction();
const isConfirming = ref(false);
const icons = { checkpoint: Flag, rewound: History, restored: Undo2, updated: ArrowDownToLine };

const wording = computed(() => {
  switch (entry.kind) {
    case 'checkpoint':
      return t('history.checkpoint', { number: entry.checkpoint.number, count: entry.checkpoint.files });
    case 'rewound':
      return t(`history.rewound.${entry.toReason}`, { number: entry.to });
    case 'restored':
      return t('history.restored', { path: entry.path });
    default:
      return t('history.updated', { count: entry.conflicts.length });
  }
});
const way = computed(() => (entry.kind === 'checkpoint' ? 'rewind' : 'undo'));
/** What is set aside has been undone already, but its checkpoints can still be returned to. */
const target = computed(() => {
  if (!task.actions.includes('rewind')) return undefined;
  if (entry.kind === 'checkpoint') return entry.checkpoint.number;
  return isSetAside ? undefined : entry.undo;
});

function ask(): void {
  rewinding.error = null;
  isConfirming.value = true;
}

async function rewind(checkpoint: number): Promise<void> {
  await rewinding.run(() => tasks.call('tasks.rewind', { taskId: task.id, seen: task.sequence, checkpoint }));
  if (!rewinding.busy && !rewinding.error) isConfirming.value = false;
}
</script>

<template>
  <MilestoneLine :icon="icons[entry.kind]">
    {{ wording }}
    <template v-if="target !== undefined" #action>
      <button type="button" class="link medium" @click="ask">{{ t(`history.${way}.ask`) }}</button>
    </template>
  </MilestoneLine>
  <UiDialog
    v-if="isConfirming && target !== undefined"
    :title="t(`history.${way}.title`, { number: target })"
    :description="t(`history.${way}.effect`)"
    @close="isConfirming = false"
  >
    <p class="quote verbatim">{{ (entry.kind === 'checkpoint' && entry.checkpoint.summary) || wording }}</p>
    <TaskError v-if="rewinding.error" :error="rewinding.error" :project-id="task.projectId" />
    <template #actions>
      <UiButton @click="isConfirming = false">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="primary" :busy="rewinding.busy" @click="rewind(target)">
        {{ t(`history.${way}.confirm`) }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { FileDown, GitCommitHorizontal } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import type { MenuItem } from '../../ui/menu';
import UiMenu from '../../ui/UiMenu.vue';
import { useCommands } from '../commands/registry';
import { useOutcome } from '../history/outcome';
import CommitDialog from './CommitDialog.vue';

const { task } = defineProps<{ task: Task }>();
const outcome = useOutcome();
const isCommitting = ref(false);

const items = computed((): MenuItem[] => {
  const commit = {
    icon: GitCommitHorizontal,
    label: t('waysOut.commit'),
    hint: t(task.inPlace ? 'waysOut.noBranch' : 'waysOut.commitHint'),
    disabled: task.inPlace,
    choose: () => (isCommitting.value = true),
  };
  const save = {
    icon: FileDown,
    label: t('waysOut.export'),
    hint: t('waysOut.exportHint'),
    choose: () => void outcome.perform('export'),
  };
  return task.actions.includes('commit') || task.inPlace ? [commit, save] : [save];
});

useCommands(() =>
  items.value.map(
    ({ icon, label: title, disabled, choose: run }) =>
      !disabled && { id: icon === FileDown ? 'change.export' : 'change.commit', group: t('changes.label'), title, run },
  ),
);

watch(
  () => task.status,
  () => (isCommitting.value = false),
);
</script>

<template>
  <UiMenu :label="t('waysOut.menu')" :items :busy="outcome.action.busy && outcome.deed === 'export'" />
  <CommitDialog v-if="isCommitting" :task @close="isCommitting = false" />
</template>

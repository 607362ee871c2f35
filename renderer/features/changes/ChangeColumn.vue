<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { Columns2, Keyboard, Pilcrow, Rows2, ScanSearch } from '@lucide/vue';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiLater from '../../ui/UiLater.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { useFetched } from '../connection/fetched';
import { onWindowFocus } from '../connection/polling';
import type { Run } from '../conversation/entries';
import { useLayout } from '../shell/layout';
import TaskError from '../tasks/TaskError.vue';
import ChangeActions from './ChangeActions.vue';
import ChangedFiles from './ChangedFiles.vue';
import CheckList from './CheckList.vue';
import { useChoices } from './choices';
import KeyHelp from './KeyHelp.vue';
import { commandOf, reviewCommands, reviewKeys } from './review-keys';
import ReviewFindings from './ReviewFindings.vue';
import { useChangeView } from './store';

const { task } = defineProps<{ task: Task; runs: Run[] }>();
const [view, layout] = [useChangeView(), useLayout()];
const choices = useChoices(() => task);
const column = useTemplateRef('column');
const showsKeys = ref(false);
const chosen = computed(() => task.changes.find(({ path }) => path === view.place?.path) ?? task.changes[0]);

// The user may have been editing the worktree elsewhere. What is found arrives as a notification.
const refresh = useFetched(async (broker) => {
  if (task.worktree && !isRunning(task.status)) await broker.call('tasks.refresh', { taskId: task.id });
});
onWindowFocus(() => refresh.loading || refresh.reload());
const error = computed(() => choices.error ?? (task.worktree && !isRunning(task.status) ? refresh.error : null));

function onKey(event: KeyboardEvent): void {
  const command = commandOf(event);
  if (!command || view.tab !== 'files' || !chosen.value) return;
  event.preventDefault();
  if (command === 'help') return void (showsKeys.value = true);
  // What has the focus may be gone after the move, and the next key must still arrive here.
  if (command.startsWith('next') || command.startsWith('previous')) column.value?.focus();
  reviewCommands(task, chosen.value, choices)[command]();
}

const tabs = computed(() => {
  const isReview = task.mode === 'review';
  const files = {
    value: 'files',
    label: t(task.reviewed ? 'review.reviewedFiles' : isReview ? 'changes.uncommitted' : 'changes.files'),
    count: task.changes.length,
  } as const;
  const checks = { value: 'checks', label: t('checks.title'), count: task.checkCommands.length } as const;
  const review = { value: 'review', label: t('review.title'), count: task.review?.findings.length } as const;
  return isReview ? [files, review] : [files, checks, review];
});
</script>

<template>
  <section ref="column" class="fill column" tabindex="-1" :aria-label="t('changes.label')" @keydown.capture="onKey">
    <UiTabs v-model="view.tab" :label="t('changes.label')" :tabs>
      <template v-if="view.tab === 'files' && task.changes.length" #tools>
        <UiButton
          variant="quiet"
          :icon="Keyboard"
          :label="t('reviewKeys.title')"
          :aria-keyshortcuts="reviewKeys.help"
          @click="showsKeys = true"
        />
        <UiButton
          variant="quiet"
          :icon="Pilcrow"
          :label="t('whitespace.ignore')"
          :aria-keyshortcuts="reviewKeys.whitespace"
          :aria-pressed="view.ignoreWhitespace"
          @click="view.ignoreWhitespace = !view.ignoreWhitespace"
        />
        <span class="divider" />
        <UiButton
          variant="quiet"
          :icon="Rows2"
          :label="t('changes.inline')"
          :aria-pressed="!view.sideBySide"
          @click="view.sideBySide = false"
        />
        <UiButton
          variant="quiet"
          :icon="Columns2"
          :label="t('changes.sideBySide')"
          :aria-pressed="view.sideBySide"
          @click="view.sideBySide = true"
        />
      </template>
      <TaskError v-if="error" class="error" :error :project-id="task.projectId" />
      <ChangedFiles v-if="view.tab === 'files'" :task :chosen :choices />
      <CheckList v-else-if="view.tab === 'checks'" :task :runs />
      <div v-else-if="task.review" class="scroll stack review"><ReviewFindings :task :review="task.review" /></div>
      <UiEmpty v-else :icon="ScanSearch" :title="t('review.none')" :hint="t('review.noneHint')" />
    </UiTabs>
    <UiLater v-if="!layout.isCramped">
      <ChangeActions :task />
    </UiLater>
    <KeyHelp v-if="showsKeys" @close="showsKeys = false" />
  </section>
</template>

<style scoped>
.column {
  outline: none;
}

.divider {
  height: 16px;
  margin-inline: 4px;
  border-left: 1px solid var(--border);
}

.error {
  margin: 8px 8px 0;
}

.review {
  padding: 12px 16px;
}
</style>

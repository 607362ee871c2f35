<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Columns2, Rows2, ScanSearch } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiTabs from '../../ui/UiTabs.vue';
import type { Run } from '../conversation/entries';
import ChangeActions from './ChangeActions.vue';
import ChangedFiles from './ChangedFiles.vue';
import CheckList from './CheckList.vue';
import ReviewFindings from './ReviewFindings.vue';
import { useChangeView } from './store';

const { task } = defineProps<{ task: Task; runs: Run[] }>();
const view = useChangeView();

const tabs = computed(() => {
  const isReview = task.mode === 'review';
  const files = {
    value: 'files',
    label: t(isReview ? 'changes.uncommitted' : 'changes.files'),
    count: task.changes.length,
  } as const;
  const checks = { value: 'checks', label: t('checks.title'), count: task.checkCommands.length } as const;
  const review = { value: 'review', label: t('review.title'), count: task.review?.findings.length } as const;
  return isReview ? [files, review] : [files, checks, review];
});
</script>

<template>
  <section class="fill" :aria-label="t('changes.label')">
    <UiTabs v-model="view.tab" :label="t('changes.label')" :tabs>
      <template v-if="view.tab === 'files' && task.changes.length" #tools>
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
      <ChangedFiles v-if="view.tab === 'files'" :task />
      <CheckList v-else-if="view.tab === 'checks'" :task :runs />
      <div v-else-if="task.review" class="scroll stack review"><ReviewFindings :task :review="task.review" /></div>
      <UiEmpty v-else :icon="ScanSearch" :title="t('review.none')" :hint="t('review.noneHint')" />
    </UiTabs>
    <ChangeActions :task />
  </section>
</template>

<style scoped>
.review {
  padding: 12px 16px;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import { useCheckActions } from './actions';
import CheckBar from './CheckBar.vue';
import CheckSection from './CheckSection.vue';
import NewTestList from './NewTestList.vue';

const tones = { failed: 'danger', passed: 'success', skipped: 'neutral' } as const;

const { task } = defineProps<{ task: Task }>();
const actions = useCheckActions(() => task);
const checks = computed(() => task.checks.filter(({ kind, tests }) => kind === 'test' || tests));
const counts = computed(() =>
  (['failed', 'passed', 'skipped'] as const)
    .map((outcome) => ({ outcome, count: checks.value.reduce((sum, { tests }) => sum + (tests?.[outcome] ?? 0), 0) }))
    .filter(({ count }) => count > 0),
);
const durationMs = computed(() => checks.value.reduce((sum, check) => sum + check.durationMs, 0));
</script>

<template>
  <CheckBar :task :checks :actions>
    <UiBadge v-for="{ outcome, count } in counts" :key="outcome" :tone="tones[outcome]">
      {{ t(`problems.tests.${outcome}`, { count }) }}
    </UiBadge>
    <UiBadge v-if="checks.some(({ stale }) => stale)" tone="warning">{{ t('progress.stale') }}</UiBadge>
    <UiBadge v-if="checks.some(({ part }) => part)" tone="warning">{{ t('testRuns.partial') }}</UiBadge>
    <span v-if="checks.length > 0" class="muted fixed">{{ formatDuration(durationMs) }}</span>
  </CheckBar>
  <UiEmpty v-if="checks.length === 0" :title="t('testRuns.none')" :hint="t('testRuns.noneHint')" />
  <div v-else class="scroll">
    <div class="stack tests">
      <p v-if="task.failuresOf" class="toned small" data-tone="warning">{{ t('assetWords.failuresOnly') }}</p>
      <CheckSection v-for="check in checks" :key="check.command" :task :check :actions />
      <NewTestList v-if="task.newTests" :new-tests="task.newTests" />
    </div>
  </div>
</template>

<style scoped>
.tests {
  padding: 8px 12px 10px 16px;
}
</style>

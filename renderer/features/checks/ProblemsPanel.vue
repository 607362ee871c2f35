<script setup lang="ts">
import { describePlace } from '@shared/domain/check-wording';
import type { Diagnostic } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { computed, ref, useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useCommands } from '../commands/registry';
import PanelFilter from '../panel/PanelFilter.vue';
import { useCheckActions } from './actions';
import CheckBar from './CheckBar.vue';
import CheckSection from './CheckSection.vue';

const scopes = ['all', 'errors', 'warnings', 'new'] as const;

const { task } = defineProps<{ task: Task }>();
const actions = useCheckActions(() => task);
const [text, scope] = [ref(''), ref<(typeof scopes)[number]>('all')];
const field = useTemplateRef('field');
const options = computed(() => scopes.map((value) => ({ value, label: t(`testRuns.scopes.${value}`) })));
const failedFirst = computed(() => task.checks.toSorted((one, other) => Number(one.passed) - Number(other.passed)));
const total = (name: 'errors' | 'warnings'): number => task.checks.reduce((sum, check) => sum + check[name], 0);

function keep(diagnostic: Diagnostic): boolean {
  const { severity, origin, test, code, message } = diagnostic;
  const isInScope = {
    all: true,
    errors: severity === 'error',
    warnings: severity === 'warning',
    new: origin !== 'old',
  };
  const said = [describePlace(diagnostic), test, code, message].join(' ').toLowerCase();
  const words = text.value.toLowerCase().split(/\s+/);
  return isInScope[scope.value] && words.every((word) => said.includes(word));
}

useCommands(() => [
  task.checks.length > 0 && {
    id: 'problems.filter',
    group: t('checks.title'),
    title: t('testRuns.filter'),
    run: () => field.value?.focus(),
  },
]);
</script>

<template>
  <CheckBar :task :checks="task.checks" :actions>
    <template v-if="task.checks.length > 0">
      <PanelFilter ref="field" v-model="text" :label="t('testRuns.filter')" />
      <UiSelect v-model="scope" quiet :label="t('testRuns.scope')" :options />
      <span class="muted fixed">
        {{ t('problems.errors', { count: total('errors') }) }} ·
        {{ t('problems.warnings', { count: total('warnings') }) }}
      </span>
    </template>
  </CheckBar>
  <UiEmpty v-if="task.checks.length === 0" :title="t('problems.none')" :hint="t('problems.noneHint')" />
  <div v-else class="scroll">
    <div class="stack problems">
      <p v-if="task.failuresOf" class="toned small" data-tone="warning">{{ t('assetWords.failuresOnly') }}</p>
      <CheckSection v-for="check in failedFirst" :key="check.command" :task :check :actions :keep />
    </div>
  </div>
</template>

<style scoped>
.problems {
  padding: 8px 12px 10px 16px;
}
</style>

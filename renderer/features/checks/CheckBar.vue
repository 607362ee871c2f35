<script setup lang="ts">
import type { CheckResult } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { MessageCircleQuestionMark, Play, RotateCw, Wrench } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiButton from '../../ui/UiButton.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useCommands } from '../commands/registry';
import PanelBar from '../panel/PanelBar.vue';
import TaskError from '../tasks/TaskError.vue';
import type { CheckActions } from './actions';

const { task, checks, actions } = defineProps<{ task: Task; checks: CheckResult[]; actions: CheckActions }>();
const buttons = computed(() => {
  const { rerunAll, rerunFailed, ask } = actions.offered.value;
  const failures = checks.filter(({ passed }) => !passed).map((check) => ({ check }));
  const mayAsk = ask && failures.length > 0;
  return [
    rerunAll && {
      id: 'checks.rerunAll',
      icon: Play,
      title: t(task.checks.length > 0 ? 'testRuns.rerunAll' : 'checks.alone.run'),
      hint: t(task.actions.includes('recheck') ? 'testRuns.onChange' : 'checks.alone.hint'),
      run: () => actions.rerun('checks.rerunAll'),
    },
    rerunFailed && {
      id: 'checks.rerunFailed',
      keys: 'Mod+Alt+R',
      icon: RotateCw,
      title: t('problems.rerun'),
      hint: t('testRuns.rerunHint'),
      run: () => actions.rerun('checks.rerunFailed'),
    },
    mayAsk && {
      id: 'checks.explain',
      icon: MessageCircleQuestionMark,
      title: t('testRuns.explainAll'),
      hint: t('testRuns.explainHint'),
      run: () => actions.explain(failures),
    },
    mayAsk &&
      may('edit') && {
        id: 'checks.fix',
        icon: Wrench,
        title: t('testRuns.fixAll'),
        hint: t(actions.fixesHere.value ? 'testRuns.fixHere' : 'testRuns.fixAnew'),
        run: () => actions.fix(failures),
      },
  ].filter((button) => button !== false);
});

useCommands(() => buttons.value.map(({ icon, hint, ...command }) => ({ ...command, group: t('checks.title') })));
</script>

<template>
  <PanelBar>
    <slot />
    <span class="grow" />
    <span v-if="task.status === 'validating'" class="row muted fixed"
      ><UiSpinner />{{ t('statuses.validating') }}…</span
    >
    <UiButton
      v-for="{ id, icon, title, hint, run } in buttons"
      :key="id"
      variant="quiet"
      :icon
      :title="hint"
      :disabled="actions.action.busy"
      @click="run"
      >{{ title }}</UiButton
    >
  </PanelBar>
  <TaskError v-if="actions.action.error" class="failure" :error="actions.action.error" :project-id="task.projectId" />
</template>

<style scoped>
.failure {
  flex: none;
  margin: 8px 16px 0;
}
</style>

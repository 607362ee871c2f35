<script setup lang="ts">
import type { GateCondition, GateResult } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import ProgressIcon from '../conversation/ProgressIcon.vue';
import { useTasks } from '../tasks/store';

const { task } = defineProps<{ task: Task; gate: GateResult; readonly?: boolean }>();
const { broker } = useConnection();
const tasks = useTasks();
const dismissal = useAction();

function describe(condition: GateCondition): string {
  if (condition.kind === 'check') {
    const { passed, ran, command } = condition;
    return t(`gate.check.${passed ? 'passed' : ran ? 'failed' : 'notRun'}`, { command });
  }
  if (condition.kind === 'coverage') {
    const { actual, minimum } = condition;
    return actual === null ? t('gate.coverageUnknown', { minimum }) : t('gate.coverage', { actual, minimum });
  }
  const count = condition.findings?.filter(({ dismissed }) => !dismissed).length;
  const severity = t(`review.severities.${condition.maxSeverity}`);
  return count === undefined ? t('gate.unreviewed') : t('gate.findings', { count, severity });
}

function dismiss(index: number, dismissed: boolean): Promise<boolean> {
  const request = { taskId: task.id, seen: task.sequence, index, dismissed };
  return dismissal.run(() => broker.call('checks.dismissFinding', request).then(tasks.remember));
}
</script>

<template>
  <ul class="stack tight">
    <li v-for="(condition, position) in gate.conditions" :key="position">
      <div class="row">
        <ProgressIcon :progress="condition.passed ? 'passed' : 'failed'" /><span class="grow">{{
          describe(condition)
        }}</span>
      </div>
      <template v-if="condition.kind === 'findings'">
        <div v-for="{ index, dismissed } in condition.findings" :key="index" class="row finding">
          <code class="muted truncate"
            >{{ task.review?.findings[index]?.path }}:{{ task.review?.findings[index]?.line }}</code
          >
          <span class="grow" :class="{ dismissed }">{{ task.review?.findings[index]?.message }}</span>
          <UiButton
            v-if="!readonly && task.actions.includes('apply')"
            variant="quiet"
            :disabled="dismissal.busy"
            needs="configure"
            @click="dismiss(index, !dismissed)"
          >
            {{ t(dismissed ? 'gate.reopen' : 'gate.dismiss') }}
          </UiButton>
        </div>
      </template>
    </li>
  </ul>
  <UiError v-if="dismissal.error" :error="dismissal.error" />
</template>

<style scoped>
.finding {
  padding-left: 24px;
}

.dismissed {
  text-decoration: line-through;
}
</style>

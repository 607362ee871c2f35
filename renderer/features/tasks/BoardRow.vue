<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { checkTally, currentStep, diffSize, elapsedMs, formatElapsed } from '@shared/domain/task-board';
import { Check, CircleDashed, X } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge, formatCount, formatDollars } from '../../locales/format';
import { translate } from '../../locales/received';
import LineCounts from '../changes/LineCounts.vue';
import { useProjects } from '../projects/store';
import { toneOf } from './task-state';
import TaskIcon from './TaskIcon.vue';

const NONE = '–';
const verdictLooks = {
  passed: { icon: Check, tone: 'success' },
  failed: { icon: X, tone: 'danger' },
  notRun: { icon: CircleDashed, tone: 'neutral' },
  unchecked: { icon: CircleDashed, tone: 'neutral' },
} as const;

const { task } = defineProps<{ task: Task; now: number }>();
const projects = useProjects();
const step = computed(() => currentStep(task));
const size = computed(() => diffSize(task));
const tally = computed(() => checkTally(task));
const origin = computed(() =>
  [projects.find(task.projectId)?.name, t(`modes.${task.mode}.label`), formatAge(task.updatedAt)]
    .filter(Boolean)
    .join(' · '),
);
const tokens = computed(() =>
  t('taskBoard.tokens', { count: formatCount(task.usage.inputTokens + task.usage.outputTokens) }),
);
</script>

<template>
  <RouterLink class="item board-columns" :to="`/tasks/${task.id}`">
    <span class="row">
      <TaskIcon :task />
      <span class="stack grow names">
        <span class="truncate medium" :title="task.title">{{ task.title }}</span>
        <span class="truncate muted small">{{ origin }}</span>
      </span>
    </span>
    <span class="truncate small toned" :data-tone="toneOf(task)" :title="translate(task.error?.message) || undefined">
      {{ t(`statuses.${task.status}`) }}
    </span>
    <span class="truncate muted small" :title="step?.title">
      {{ step ? `${step.step}/${step.of} ${step.title}` : NONE }}
    </span>
    <span class="muted small elapsed">{{ formatElapsed(elapsedMs(task, now)) }}</span>
    <span class="muted small cost" :title="tokens">
      {{ task.usage.costUsd > 0 ? formatDollars(task.usage.costUsd) : NONE }}
    </span>
    <LineCounts
      v-if="size.files"
      class="diff"
      :additions="size.additions"
      :deletions="size.deletions"
      :title="t('common.files', { count: size.files })"
    />
    <span v-else class="muted small diff">{{ NONE }}</span>
    <span
      v-if="tally"
      class="row small toned checks"
      :data-tone="verdictLooks[task.verdict].tone"
      :title="t(task.failuresOf ? 'assetWords.failuresOnly' : `verdicts.${task.verdict}.label`)"
    >
      <component :is="verdictLooks[task.verdict].icon" />{{ tally.passed }}/{{ tally.of }}
    </span>
    <span v-else class="muted small checks">{{ NONE }}</span>
  </RouterLink>
</template>

<style scoped>
.item {
  height: 100%;
}

.names {
  gap: 0;
  line-height: 1.35;
}

.checks {
  gap: 3px;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { Circle, CircleCheck, CircleDot, CircleSlash } from '@lucide/vue';
import { t } from '../../locales';
import UiSpinner from '../../ui/UiSpinner.vue';

defineProps<{ task: Task }>();
const icons = { pending: Circle, running: CircleDot, done: CircleCheck, skipped: CircleSlash };
const tones = { pending: 'neutral', running: 'accent', done: 'success', skipped: 'warning' };
</script>

<template>
  <ol class="stack tight" :aria-label="t('stepProgress.label')">
    <li v-for="{ step, title, state, missing } in task.steps" :key="step" class="row">
      <component
        :is="state === 'running' && isRunning(task.status) ? UiSpinner : icons[state]"
        class="toned"
        :data-tone="tones[state]"
      />
      <span class="truncate" :title>{{ title }}</span>
      <span v-if="state !== 'pending' || !isRunning(task.status)" class="muted small fixed">{{
        t(`report.stepStates.${state}`)
      }}</span>
      <span v-if="missing.length" class="muted small truncate" :title="missing.join(', ')">
        {{ t('report.missing', { items: missing.join(', ') }) }}
      </span>
    </li>
  </ol>
</template>

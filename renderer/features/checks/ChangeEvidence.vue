<script setup lang="ts">
import { holdsAtGate } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useOutcome } from '../history/outcome';
import GateConditions from './GateConditions.vue';
import NewTestList from './NewTestList.vue';

defineProps<{ task: Task }>();
const outcome = useOutcome();
</script>

<template>
  <section v-if="task.gate" class="stack tight" :aria-label="t('gate.title')">
    <div class="row">
      <h3 class="grow">{{ t('gate.title') }}</h3>
      <UiButton
        v-if="holdsAtGate(task) && outcome.canApply"
        variant="quiet"
        :title="t('gate.overrideHint')"
        needs="configure"
        @click="outcome.perform('override')"
        >{{ t('gate.override') }}</UiButton
      >
      <UiBadge v-if="task.gate.overridden" tone="warning">{{ t('gate.overridden') }}</UiBadge>
    </div>
    <GateConditions :task :gate="task.gate" />
  </section>
  <NewTestList v-if="task.newTests" :new-tests="task.newTests" />
</template>

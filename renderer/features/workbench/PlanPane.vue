<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ClipboardList } from '@lucide/vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import PlanDetails from '../conversation/PlanDetails.vue';
import PlanGrant from '../plan/PlanGrant.vue';
import PlanProgress from '../plan/PlanProgress.vue';

defineProps<{ task: Task }>();
</script>

<template>
  <div v-if="task.plan" class="scroll stack plan" tabindex="0">
    <p class="verbatim medium">{{ task.plan.content.goal }}</p>
    <p v-if="task.waitingFor?.kind === 'plan'" class="toned small" data-tone="warning">{{ t('pane.planWaits') }}</p>
    <template v-if="task.steps.length">
      <h3 class="caption">{{ t('pane.progress') }}</h3>
      <PlanProgress :task />
    </template>
    <template v-if="task.criteria.length">
      <h3 class="caption">{{ t('pane.criteria') }}</h3>
      <p v-for="(criterion, index) in task.criteria" :key="index" class="verbatim quote">{{ criterion }}</p>
    </template>
    <h3 class="caption">{{ t('pane.steps') }}</h3>
    <PlanDetails :plan="task.plan"><PlanGrant :task :grant="task.plan.grant" :permits="task.permits" /></PlanDetails>
  </div>
  <UiEmpty v-else :icon="ClipboardList" :title="t('pane.noPlan')" :hint="t('pane.noPlanHint')" />
</template>

<style scoped>
.plan {
  padding: 12px 16px 16px;
}

.caption {
  margin-top: 6px;
}
</style>

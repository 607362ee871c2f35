<script setup lang="ts">
import type { Permit } from '@shared/domain/permit';
import type { PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { taskBases } from '@shared/domain/vocabulary';
import { Pencil } from '@lucide/vue';
import { computed, ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import DecisionBar from '../approvals/DecisionBar.vue';
import { useFetched } from '../connection/fetched';
import DecisionButtons from '../conversation/DecisionButtons.vue';
import PlanDetails from '../conversation/PlanDetails.vue';
import GroupButtons from '../groups/GroupButtons.vue';
import { useProjects } from '../projects/store';
import SandboxNote from '../sandbox/SandboxNote.vue';
import { useTasks } from '../tasks/store';
import PlanGrant from './PlanGrant.vue';

const { task, plan } = defineProps<{ task: Task; plan: PlanVersion }>();
defineEmits<{ edit: [] }>();
const projects = useProjects();
const tasks = useTasks();
const narrowing = useAction();

// Its trust, rules and set-up command may have been changed on the command line.
const refreshed = useFetched(() => projects.refresh(task.projectId));
const project = computed(() => projects.find(task.projectId));

const uncommitted = computed(() => (task.waitingFor?.kind === 'plan' ? task.waitingFor.uncommitted : 0));
const base = ref(task.base);
const baseGroup = useId();
const inPlace = computed(() => task.inPlace && base.value === 'current');
const ticked = ref<Permit[]>([]);
const allSteps = plan.content.steps.map((_, index) => index + 1);
const chosen = ref(allSteps);

function narrow(): Promise<boolean> {
  const steps = allSteps.filter((number) => chosen.value.includes(number)).map((number) => ({ number }));
  return narrowing.run(() => tasks.call('plans.edit', { taskId: task.id, seen: task.sequence, steps }));
}
</script>

<template>
  <PlanDetails v-model:chosen="chosen" :plan>
    <PlanGrant v-model:permits="ticked" :task :grant="plan.grant" :project :in-place can-tick>
      <UiError v-if="refreshed.error" :error="refreshed.error" />
      <UiCallout v-if="inPlace" tone="warning">{{ t('inPlace.warning') }}</UiCallout>
      <p v-else class="muted small">{{ t('plan.grantHint') }}</p>
      <SandboxNote v-if="project?.trust === 'commands'" :project-id="task.projectId" />
      <UiCallout v-else-if="project" tone="warning">{{ t('plan.noCommands') }}</UiCallout>
    </PlanGrant>
  </PlanDetails>

  <DecisionBar v-if="chosen.length < allSteps.length">
    <UiError v-if="narrowing.error" :error="narrowing.error" />
    <p class="muted small">{{ t('plan.narrowHint') }}</p>
    <div class="row wrap">
      <UiButton variant="primary" :disabled="chosen.length === 0" :busy="narrowing.busy" @click="narrow">
        {{ t('plan.narrow', { count: chosen.length }) }}
      </UiButton>
      <UiButton variant="quiet" @click="chosen = allSteps">{{ t('common.goBack') }}</UiButton>
    </div>
  </DecisionBar>
  <DecisionButtons
    v-else
    :task
    about="plan"
    :approval="{ base: uncommitted > 0 ? base : undefined, allow: ticked }"
    :approve-label="t('plan.approve')"
  >
    <div v-if="uncommitted > 0 && task.actions.includes('approve')" class="stack tight">
      <p class="muted small">{{ t('plan.uncommitted', { count: uncommitted }) }}</p>
      <div class="row wrap bases" role="radiogroup" :aria-label="t('tasks.base')">
        <label v-for="value in taskBases" :key="value" class="row" :title="t(`bases.${value}.hint`)">
          <input v-model="base" type="radio" :name="baseGroup" :value />{{ t(`plan.bases.${value}`) }}
        </label>
      </div>
    </div>
    <template #actions>
      <UiButton v-if="task.actions.includes('reject')" :icon="Pencil" @click="$emit('edit')">
        {{ t('plan.edit') }}
      </UiButton>
      <GroupButtons :task :approval="{ base: uncommitted > 0 ? base : undefined, allow: ticked }" />
    </template>
  </DecisionButtons>
</template>

<style scoped>
.bases {
  gap: 3px 16px;
}
</style>

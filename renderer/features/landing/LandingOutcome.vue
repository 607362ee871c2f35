<script setup lang="ts">
import type { Landing } from '@shared/domain/landing';
import { isUnderWay, trialStatuses } from '@shared/domain/landing-rules';
import { Check, RotateCw } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UnsavedDrafts from '../code/UnsavedDrafts.vue';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';
import { pickerAddress } from './addresses';
import { landableAmong } from './candidates';
import { standingOf, standingTones, unexplainedError } from './standing';
import { useLandingStart } from './start';

type Deed = 'apply' | 'cancel' | 'again';

const { landing } = defineProps<{ landing: Landing }>();
const { broker } = useConnection();
const router = useRouter();
const tasks = useTasks();
const start = useLandingStart();
const action = useAction();
const deed = ref<Deed | null>(null);
const isConfirming = ref(false);

const standing = computed(() => standingOf(landing));
const taskIds = computed(() => landing.tasks.map(({ id }) => id));
const isInTrial = computed(() => trialStatuses.includes(landing.status));
const canApply = computed(() => landing.status === 'ready' || standing.value === 'brokeOff');
const canRepeat = computed(() => !isUnderWay(landing) && !['applied', 'applying'].includes(landing.status));
const areAllLandable = computed(() => {
  const landable = new Set(landableAmong(tasks.newestFirst, landing.projectId).map(({ id }) => id));
  return taskIds.value.every((id) => landable.has(id));
});
const values = computed(() => ({
  count: landing.applied?.length ?? 0,
  title: landing.tasks.find(({ id }) => id === landing.error?.context.taskId)?.title ?? '',
}));
/** A refused apply is recorded on the landing too, and is shown once. */
const error = computed(() =>
  action.error && action.error.message !== landing.error?.message ? action.error : unexplainedError(landing),
);

watch(
  () => landing.status,
  () => (action.error = null),
);

function perform(asked: Deed): void {
  if (action.busy) return;
  deed.value = asked;
  // A new trial never applies by itself: the tasks may no longer be what the user once asked to have applied.
  void action.run(() =>
    asked === 'again' ? start(taskIds.value, false) : broker.call(`landing.${asked}`, { landingId: landing.id }),
  );
}

function offerApply(): void {
  if (landing.checks.length > 0) perform('apply');
  else isConfirming.value = true;
}

function chooseAgain(): void {
  const fitting = taskIds.value.filter((id) => !landing.conflicts.some(({ taskId }) => taskId === id));
  void router.push(pickerAddress(landing.projectId, fitting));
}

const isDoing = (asked: Deed): boolean => action.busy && deed.value === asked;
</script>

<template>
  <UiCallout :tone="standingTones[standing]">
    <strong>{{ t(`landing.standings.${standing}.title`, values) }}</strong>
    <p class="muted">{{ t(`landing.standings.${standing}.hint`) }}</p>
    <p v-if="isInTrial && landing.apply" class="muted">{{ t('landing.willApply') }}</p>
    <template #actions>
      <UiButton v-if="isInTrial" :busy="isDoing('cancel')" needs="edit" @click="perform('cancel')">
        {{ t('landing.cancel') }}
      </UiButton>
      <UiButton
        v-if="canApply"
        :variant="standing === 'conflict' ? 'plain' : 'primary'"
        :icon="Check"
        :busy="isDoing('apply')"
        needs="edit"
        @click="offerApply"
      >
        {{ t('landing.apply', { count: landing.tasks.length }) }}
      </UiButton>
      <template v-if="canRepeat">
        <UiButton
          v-if="areAllLandable"
          :icon="RotateCw"
          :busy="isDoing('again')"
          needs="edit"
          @click="perform('again')"
        >
          {{ t('landing.again') }}
        </UiButton>
        <UiButton needs="edit" @click="chooseAgain">{{ t('landing.chooseAgain') }}</UiButton>
      </template>
    </template>
  </UiCallout>
  <UiCallout v-if="landing.stale && landing.status === 'applied'" tone="warning">{{ t('landing.stale') }}</UiCallout>
  <UnsavedDrafts :project-id="landing.projectId" :task-ids="taskIds" />
  <TaskError v-if="error" :error :project-id="landing.projectId" />
  <UiConfirm
    v-if="isConfirming && canApply"
    :title="t('verdicts.unchecked.label')"
    :description="t('landing.standings.unchecked.hint')"
    :confirm-label="t('actions.applyAnyway')"
    @confirm="perform('apply')"
    @close="isConfirming = false"
  />
</template>

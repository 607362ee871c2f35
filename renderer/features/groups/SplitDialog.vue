<script setup lang="ts">
import type { Layout } from '@shared/domain/group';
import { DEFAULT_WORKERS, MIN_MEMBERS } from '@shared/domain/group-rules';
import type { PlanStep } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import TaskError from '../tasks/TaskError.vue';
import { type Approval, groupAddress } from './fetched-groups';
import SplitPart from './SplitPart.vue';
import WorkerCount from './WorkerCount.vue';

const { task, approval } = defineProps<{ task: Task; steps: PlanStep[]; approval: Approval }>();
defineEmits<{ close: [] }>();
const { broker } = useConnection();
const router = useRouter();
const starting = useAction();
/** The plan that is shown here. One that replaces it meanwhile must not be approved unseen. */
const seen = task.sequence;

const chosen = ref<Layout>();
const split = useFetched(() => broker.call('groups.split', { taskId: task.id, parts: chosen.value }), chosen);
const layout = computed({
  get: (): Layout => chosen.value ?? split.value?.parts.map(({ steps }) => ({ steps })) ?? [],
  set: (changed) => (chosen.value = changed),
});
const workers = ref(DEFAULT_WORKERS);
const apply = ref(false);
const canStart = computed(() => !split.error && !split.loading && layout.value.length >= MIN_MEMBERS);

function start(): Promise<boolean> {
  const request = {
    taskId: task.id,
    seen,
    ...approval,
    parts: chosen.value,
    workers: workers.value,
    apply: apply.value,
  };
  return starting.run(async () => router.push(groupAddress(await broker.call('groups.startTeam', request))));
}
</script>

<template>
  <UiDialog :title="t('groups.split.title')" :description="t('groups.split.hint')" :width="640" @close="$emit('close')">
    <UiLoading v-if="layout.length === 0 && !split.error" />
    <ol v-else-if="layout.length > 0" class="group fixed">
      <SplitPart
        v-for="number in layout.length"
        :key="number"
        v-model="layout"
        :number
        :steps
        :part="split.error ? undefined : split.value?.parts[number - 1]"
      />
    </ol>
    <UiError v-if="split.error" :error="split.error" />
    <UiCallout v-else-if="layout.length === 1" tone="warning">{{ t('groups.split.onePart') }}</UiCallout>
    <WorkerCount v-model="workers" :most="Math.max(layout.length, 1)" />
    <label class="row"><input v-model="apply" type="checkbox" />{{ t('groups.split.apply') }}</label>
    <TaskError v-if="starting.error" :error="starting.error" :project-id="task.projectId" />
    <template #actions>
      <UiButton v-if="chosen" variant="quiet" @click="chosen = undefined">{{ t('groups.split.reset') }}</UiButton>
      <UiButton @click="$emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="primary" :disabled="!canStart" :busy="starting.busy" @click="start">
        {{ t('groups.split.start') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

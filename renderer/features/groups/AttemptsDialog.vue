<script setup lang="ts">
import { DEFAULT_ATTEMPTS, MAX_ATTEMPTS, MIN_MEMBERS } from '@shared/domain/group-rules';
import type { Task } from '@shared/domain/task';
import { Plus, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { chatProfiles } from '../settings/profiles';
import TaskError from '../tasks/TaskError.vue';
import { type Approval, groupAddress } from './fetched-groups';
import WorkerCount from './WorkerCount.vue';

/** A select takes no empty value, and a profile may have any name. */
const SAME_MODEL = 'same';
const SAVED = 'saved:';

const { task, approval } = defineProps<{ task: Task; approval: Approval }>();
defineEmits<{ close: [] }>();
const { broker } = useConnection();
const router = useRouter();
const starting = useAction();
const seen = task.sequence;

const overview = useFetched(() => broker.call('models.overview', {}));
const options = computed(() => [
  { value: SAME_MODEL, label: t('groups.choose.sameModel', { model: task.model.name }) },
  ...chatProfiles(overview.value).map((option) => ({ ...option, value: SAVED + option.value })),
]);
const choices = ref(Array<string>(DEFAULT_ATTEMPTS).fill(SAME_MODEL));
const workers = ref(MAX_ATTEMPTS);
const error = computed(() => starting.error ?? overview.error);

function start(): Promise<boolean> {
  const profiles = choices.value.map((choice) => (choice === SAME_MODEL ? null : choice.slice(SAVED.length)));
  const request = { taskId: task.id, seen, ...approval, profiles, workers: workers.value };
  return starting.run(async () => router.push(groupAddress(await broker.call('groups.startAttempts', request))));
}
</script>

<template>
  <UiDialog :title="t('groups.choose.title')" :description="t('groups.choose.hint')" @close="$emit('close')">
    <div v-for="(choice, index) in choices" :key="index" class="row">
      <span class="fixed name">{{ t('groups.attempts.name', { number: index + 1 }) }}</span>
      <UiSelect
        :model-value="choice"
        :label="t('groups.choose.modelOf', { number: index + 1 })"
        :options
        @update:model-value="choices[index] = $event"
      />
      <UiButton
        variant="quiet"
        :icon="X"
        :label="t('groups.choose.remove', { number: index + 1 })"
        :disabled="choices.length <= MIN_MEMBERS"
        @click="choices.splice(index, 1)"
      />
    </div>
    <div class="row">
      <UiButton :icon="Plus" :disabled="choices.length >= MAX_ATTEMPTS" @click="choices.push(SAME_MODEL)">
        {{ t('groups.choose.add') }}
      </UiButton>
      <span class="grow" />
      <WorkerCount v-model="workers" :most="choices.length" />
    </div>
    <TaskError v-if="error" :error :project-id="task.projectId" />
    <template #actions>
      <UiButton @click="$emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="primary" :busy="starting.busy" @click="start">
        {{ t('groups.choose.start', { count: choices.length }) }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.name {
  width: 76px;
}
</style>

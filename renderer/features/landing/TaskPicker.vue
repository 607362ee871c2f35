<script setup lang="ts">
import { MAX_LANDED_TASKS, MIN_LANDED_TASKS } from '@shared/domain/landing-rules';
import { Merge } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UnsavedDrafts from '../code/UnsavedDrafts.vue';
import { useTasks } from '../tasks/store';
import TaskError from '../tasks/TaskError.vue';
import CandidateRow from './CandidateRow.vue';
import { candidatesAmong, landableAmong } from './candidates';
import { useLandingStart } from './start';

const { projectId } = defineProps<{ projectId: string }>();
const tasks = useTasks();
const start = useLandingStart();
const starting = useAction();
const ticked = ref([useRoute().query.task].flat().filter((id) => typeof id === 'string'));
const wantsApply = ref(false);

const candidates = computed(() => candidatesAmong(tasks.newestFirst, projectId));
const landable = computed(() => landableAmong(tasks.newestFirst, projectId));
/** A task can move on while it is ticked. */
const chosen = computed(() => landable.value.filter(({ id }) => ticked.value.includes(id)));
const isAllChosen = computed(() => chosen.value.length === landable.value.length);
const checkCount = computed(() => new Set(chosen.value.flatMap(({ checkCommands }) => checkCommands)).size);
const canStart = computed(() => chosen.value.length >= MIN_LANDED_TASKS && chosen.value.length <= MAX_LANDED_TASKS);
/** What nothing tests is never applied unasked, as for a single task. */
const isUnchecked = computed(() => canStart.value && checkCount.value === 0);
const applies = computed(() => wantsApply.value && !isUnchecked.value);
const summary = computed(() => {
  if (canStart.value) return t('landing.picker.chosen', { tasks: chosen.value.length, count: checkCount.value });
  return t('landing.picker.range', { min: MIN_LANDED_TASKS, max: MAX_LANDED_TASKS });
});

function toggleAll(): void {
  ticked.value = isAllChosen.value ? [] : landable.value.map(({ id }) => id);
}

function submit(): void {
  const taskIds = chosen.value.map(({ id }) => id);
  void starting.run(() => start(taskIds, applies.value));
}
</script>

<template>
  <div v-if="candidates.length === 0" class="group">
    <UiEmpty :icon="Merge" :title="t('landing.picker.none')" :hint="t('landing.picker.noneHint')" />
  </div>
  <form v-else class="stack" @submit.prevent="submit">
    <div class="group">
      <label class="row muted small all">
        <input
          type="checkbox"
          :aria-label="t('landing.picker.all')"
          :checked="isAllChosen && chosen.length > 0"
          :indeterminate="!isAllChosen && chosen.length > 0"
          :disabled="landable.length === 0"
          @change="toggleAll"
        />
        {{ summary }}
      </label>
      <CandidateRow v-for="candidate in candidates" :key="candidate.task.id" v-model="ticked" :candidate />
    </div>
    <UnsavedDrafts :project-id :task-ids="chosen.map(({ id }) => id)" />
    <TaskError v-if="starting.error" :error="starting.error" :project-id />
    <div class="row wrap">
      <label class="row grow" :class="{ muted: isUnchecked }">
        <input type="checkbox" :checked="applies" :disabled="isUnchecked" @change="wantsApply = !wantsApply" />
        {{ t('landing.picker.apply') }}
      </label>
      <UiButton type="submit" variant="primary" :icon="Merge" :disabled="!canStart" :busy="starting.busy" needs="edit">
        {{ t(applies ? 'landing.picker.startAndApply' : 'landing.picker.start') }}
      </UiButton>
    </div>
  </form>
</template>

<style scoped>
.all {
  gap: 12px;
  padding: 8px 14px;
  background: var(--sunken);
}
</style>

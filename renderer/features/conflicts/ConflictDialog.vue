<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Check, CircleCheck, CircleDashed, CircleMinus, TriangleAlert } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import SensitiveCover from '../code/SensitiveCover.vue';
import TaskError from '../tasks/TaskError.vue';
import ConflictFile from './ConflictFile.vue';
import type { Draft } from './drafts';
import { useResolving } from './resolving';

const { task, conflicts } = defineProps<{ task: Task; conflicts: string[] }>();
const drafts = defineModel<Draft[]>('drafts', { required: true });
const emit = defineEmits<{ close: [] }>();
const resolving = useResolving(
  () => task,
  conflicts,
  drafts,
  () => emit('close'),
);
const isConfirmingMarkers = ref(false);

const looks = {
  open: { icon: CircleDashed, tone: 'neutral' },
  outdated: { icon: TriangleAlert, tone: 'warning' },
  markers: { icon: TriangleAlert, tone: 'warning' },
  merge: { icon: CircleCheck, tone: 'success' },
  task: { icon: CircleCheck, tone: 'success' },
  leave: { icon: CircleMinus, tone: 'neutral' },
};

function apply(): void {
  if (resolving.files.some(({ state }) => state === 'markers')) isConfirmingMarkers.value = true;
  else void resolving.apply();
}
</script>

<template>
  <UiDialog
    :title="t('conflicts.title', { count: resolving.files.length })"
    :description="t('conflicts.description')"
    :width="1180"
    @close="emit('close')"
  >
    <!-- The editor takes Tab, so Escape has to be the keyboard's way out of it. -->
    <div class="stack work" @keydown.esc.capture="$event.isComposing || emit('close')">
      <ul class="row wrap files" :aria-label="t('conflicts.files')">
        <li v-for="{ path, state } in resolving.files" :key="path">
          <button
            class="row item"
            :aria-current="path === resolving.chosen"
            :title="path"
            @click="resolving.chosen = path"
          >
            <component :is="looks[state].icon" class="toned" :data-tone="looks[state].tone" />
            <span class="truncate">{{ path }}</span>
            <span class="muted small fixed">{{ t(`conflicts.states.${state}`) }}</span>
          </button>
        </li>
      </ul>
      <TaskError v-if="resolving.versions.error" :error="resolving.versions.error" :project-id="task.projectId">
        <UiButton :busy="resolving.versions.loading" @click="resolving.versions.reload">{{
          t('common.retry')
        }}</UiButton>
        <UiButton v-if="task.actions.includes('choose')" @click="resolving.leaveOut">{{
          t('conflicts.choices.leave.label')
        }}</UiButton>
      </TaskError>
      <UiResource v-else v-slot="{ value: file }" :of="resolving.versions">
        <SensitiveCover :project-id="task.projectId" :path="file.path">
          <ConflictFile
            :key="file.path"
            :file
            :draft="drafts.find(({ path }) => path === file.path)"
            :can-leave-out="task.actions.includes('choose')"
            @decide="resolving.decide"
          />
        </SensitiveCover>
      </UiResource>
      <TaskError v-if="resolving.action.error" :error="resolving.action.error" :project-id="task.projectId" />
    </div>
    <template #actions>
      <UiButton
        v-if="task.actions.includes('update')"
        :title="t('outcome.updateHint')"
        :disabled="resolving.action.busy"
        @click="resolving.redo"
      >
        {{ t('conflicts.redo') }}
      </UiButton>
      <span class="muted small grow note">
        {{ resolving.undecided ? t('conflicts.undecided', { count: resolving.undecided }) : t('conflicts.unchecked') }}
      </span>
      <UiButton @click="emit('close')">{{ t('conflicts.close') }}</UiButton>
      <UiButton
        variant="primary"
        :icon="Check"
        :disabled="resolving.undecided > 0"
        :busy="resolving.action.busy"
        @click="apply"
      >
        {{ t(resolving.leavesNothing ? 'conflicts.leaveAll' : 'actions.apply') }}
      </UiButton>
    </template>
  </UiDialog>
  <UiConfirm
    v-if="isConfirmingMarkers"
    :title="t('conflicts.markersRemain')"
    :description="t('conflicts.markersEffect')"
    :confirm-label="t('actions.applyAnyway')"
    @confirm="resolving.apply"
    @close="isConfirmingMarkers = false"
  />
</template>

<style scoped>
.work {
  height: 600px;
  min-height: 360px;
}

.files {
  flex: none;
  gap: 2px;
  max-height: 72px;
  overflow: auto;
  scrollbar-width: thin;
}

.files li {
  max-width: 100%;
}

.note {
  text-align: end;
}
</style>

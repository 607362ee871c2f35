<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import RollbackFiles from './RollbackFiles.vue';

const { task } = defineProps<{ task: Task }>();
const emit = defineEmits<{ confirm: []; close: [] }>();
const preview = useFetched((broker) => broker.call('tasks.previewRollback', { taskId: task.id }));

function confirm(): void {
  emit('confirm');
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t('actions.rollbackTitle')"
    :description="t('actions.rollbackEffect')"
    :width="760"
    @close="emit('close')"
  >
    <UiResource v-slot="{ value: { files, conflicts } }" :of="preview">
      <UiCallout v-if="conflicts.length > 0" tone="warning" role="alert">
        <strong>{{ t('rollback.blocked', { count: conflicts.length }) }}</strong>
        <ul class="block">
          <li v-for="path in conflicts" :key="path" class="code">{{ path }}</li>
        </ul>
        <p class="muted">{{ t('rollback.blockedHint') }}</p>
        <template #actions>
          <UiButton :busy="preview.loading" @click="preview.reload">{{ t('rollback.lookAgain') }}</UiButton>
        </template>
      </UiCallout>
      <UiCallout v-else-if="files.length === 0">{{ t('rollback.nothing') }}</UiCallout>
      <RollbackFiles v-else :task-id="task.id" :files />
    </UiResource>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton variant="danger" :disabled="preview.value?.conflicts.length !== 0" @click="confirm">
        {{ t('actions.rollback') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

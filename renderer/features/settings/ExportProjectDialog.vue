<script setup lang="ts">
import { PROJECT_FILE } from '@shared/domain/project-file';
import { computed } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import TaskError from '../tasks/TaskError.vue';

const { projectId } = defineProps<{ projectId: string }>();
const emit = defineEmits<{ close: []; exported: [] }>();
const { broker } = useConnection();
const preview = useFetched(() => broker.call('projectSettings.previewExport', { projectId }));
const isReplacing = computed(() => preview.value?.existing?.isSame === false);
const writing = useAction();

async function write(): Promise<void> {
  const replaces = preview.value?.existing?.digest ?? null;
  if (await writing.run(() => broker.call('projectSettings.export', { projectId, replaces })))
    return (emit('exported'), emit('close'));
  await preview.reload();
}
</script>

<template>
  <UiDialog
    :title="t('projectSettings.export.title', { file: PROJECT_FILE })"
    :description="t('projectSettings.export.description')"
    :width="620"
    @close="emit('close')"
  >
    <UiResource v-slot="{ value: { text, withheld } }" :of="preview">
      <UiCallout tone="warning">{{ t('projectSettings.export.warning') }}</UiCallout>
      <UiCallout v-if="isReplacing" tone="danger">{{ t('projectSettings.export.replaces') }}</UiCallout>
      <UiCallout v-if="withheld.length">
        {{
          t('projectSettings.export.withheld', {
            names: withheld.map((name) => t(`projectSettings.names.${name}`)).join(', '),
          })
        }}
      </UiCallout>
      <pre class="block code text" tabindex="0" role="group" :aria-label="PROJECT_FILE">{{ text }}</pre>
    </UiResource>
    <TaskError v-if="writing.error" :error="writing.error" :project-id />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton
        :variant="isReplacing ? 'danger' : 'primary'"
        :disabled="!preview.value"
        :busy="writing.busy"
        @click="write"
      >
        {{ t(isReplacing ? 'projectSettings.export.replace' : 'projectSettings.export.confirm') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.text {
  max-height: 280px;
  overflow: auto;
}
</style>

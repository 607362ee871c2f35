<script setup lang="ts">
import { ERASE_WORD } from '@shared/domain/data-terms';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFileDrafts } from '../code/drafts';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import UnsavedFiles from '../projects/UnsavedFiles.vue';
import { useDataJob } from './data-job';
import DataProgressBar from './DataProgressBar.vue';
import TaskLinks from './TaskLinks.vue';

const emit = defineEmits<{ close: [] }>();
const { broker } = useConnection();
const preview = useFetched(() => broker.call('data.previewErase', {}));
const { job, progress } = useDataJob();
const fileDrafts = useFileDrafts();
const typed = ref('');
/** Set once all is deleted. */
const warnings = ref<string[] | null>(null);
const isConfirmed = computed(() => preview.value && typed.value.normalize('NFKC').trim().toUpperCase() === ERASE_WORD);

// The field comes only with the preview, after the dialog has placed the focus.
watch(useTemplateRef<HTMLElement>('field'), (field) => field?.focus());

/** Drafts, sizes and shortcuts go too. The sign-in of a browser's tab is kept elsewhere, and stays. */
function startAfresh(): void {
  // One that is not stored would make the browser ask before it reloads.
  for (const draft of fileDrafts.allOf()) fileDrafts.drop(draft, draft.path);
  history.replaceState(null, '', '#/');
  addEventListener('pagehide', () => localStorage.clear());
  localStorage.clear();
  indexedDB.deleteDatabase('forgepilot.drafts');
  location.reload();
}

async function erase(): Promise<void> {
  if (!isConfirmed.value || !preview.value) return;
  const { unrecovered, unrecoveredDigest } = preview.value;
  const consent = { confirmation: typed.value, discards: unrecovered.total, unrecoveredDigest };
  await job.run(async () => ({ warnings: warnings.value } = await broker.call('data.erase', consent)));
  if (job.error) await preview.reload();
  else if (warnings.value?.length === 0) startAfresh();
}

function close(): void {
  if (warnings.value) startAfresh();
  else if (!job.busy) emit('close');
}
</script>

<template>
  <UiDialog :title="t('storedData.erase.title')" :description="t('storedData.erase.stays')" :width="520" @close="close">
    <template v-if="warnings">
      <p role="status">{{ t('storedData.erase.done') }}</p>
      <UiCallout v-for="warning in warnings" :key="warning" tone="warning">{{ translate(warning) }}</UiCallout>
    </template>
    <UiResource
      v-else
      v-slot="{ value: { projects, tasks, profiles, unrecovered, keepsAudit, keepsBackups } }"
      :of="preview"
    >
      <p>{{ t('storedData.erase.goes', { projects, tasks, profiles }) }}</p>
      <p v-if="keepsAudit" class="muted small">{{ t('storedData.erase.keepsAudit') }}</p>
      <p v-if="keepsBackups" class="muted small">{{ t('storedData.erase.keepsBackups') }}</p>
      <UiCallout v-if="unrecovered.total" tone="danger">
        <TaskLinks :label="t('storedData.erase.unrecovered', { count: unrecovered.total })" :of="unrecovered" />
      </UiCallout>
      <UnsavedFiles :drafts="fileDrafts.allOf()" />
      <form @submit.prevent="erase">
        <UiField v-slot="{ id }" :label="t('storedData.erase.type', { word: ERASE_WORD })">
          <input
            :id
            ref="field"
            v-model="typed"
            class="input code"
            spellcheck="false"
            autocomplete="off"
            :readonly="job.busy"
          />
        </UiField>
      </form>
    </UiResource>
    <DataProgressBar v-if="job.busy" :progress />
    <UiError v-if="job.error" :error="job.error" />
    <template #actions>
      <UiButton v-if="warnings" variant="primary" @click="close">{{ t('storedData.erase.afresh') }}</UiButton>
      <template v-else>
        <UiButton :disabled="job.busy" @click="close">{{ t('common.cancel') }}</UiButton>
        <UiButton variant="danger" :disabled="!isConfirmed" :busy="job.busy" @click="erase">
          {{ t('storedData.erase.confirm') }}
        </UiButton>
      </template>
    </template>
  </UiDialog>
</template>

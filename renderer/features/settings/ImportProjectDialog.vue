<script setup lang="ts">
import type { ImportedChange } from '@shared/api/project-settings';
import { decodeProjectFile, MAX_PROJECT_FILE_BYTES, PROJECT_FILE } from '@shared/domain/project-file';
import type { ProjectSettingName } from '@shared/domain/project-setting-table';
import { FileQuestion } from '@lucide/vue';
import { ref, shallowRef, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiFileInput from '../../ui/UiFileInput.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';

const { projectId } = defineProps<{ projectId: string }>();
const emit = defineEmits<{ close: []; imported: [] }>();
const { broker } = useConnection();
const projects = useProjects();
const picker = useTemplateRef('picker');
/** In place of the project's own. */
const file = shallowRef<File>();

const preview = useFetched(async () => {
  const bytes = await file.value?.slice(0, MAX_PROJECT_FILE_BYTES + 1).arrayBuffer();
  const text = bytes && decodeProjectFile(new Uint8Array(bytes));
  return { text, found: await broker.call('projectSettings.previewImport', { projectId, text }) };
}, file);

const names = ref<ProjectSettingName[]>([]);
watch(
  () => preview.value?.found?.changes,
  (changes = []) =>
    (names.value = changes.filter(({ widens, problem }) => !widens && !problem).map(({ name }) => name)),
);

const importing = useAction();
const shown = (value: ImportedChange['to']): string => [value].flat().join('\n') || t('settings.empty');

async function take(): Promise<void> {
  const { text, found } = preview.value ?? {};
  if (!found) return;
  const isDone = await importing.run(async () => {
    await broker.call('projectSettings.import', { projectId, text, digest: found.digest, names: [...names.value] });
    await projects.refresh(projectId);
  });
  if (isDone) return (emit('imported'), emit('close'));
  if (importing.error?.code === 'PATCH_CONFLICT') await preview.reload();
}
</script>

<template>
  <UiDialog
    :title="t('projectSettings.import.title')"
    :description="t('projectSettings.import.description', { file: file?.name ?? PROJECT_FILE })"
    :width="620"
    @close="emit('close')"
  >
    <UiResource v-slot="{ value: { found } }" :of="preview">
      <UiEmpty
        v-if="!found"
        :icon="FileQuestion"
        :title="t('projectSettings.import.absent', { file: PROJECT_FILE })"
        :hint="t('projectSettings.import.absentHint')"
      />
      <UiEmpty v-else-if="found.changes.length === 0" :title="t('projectSettings.import.same')" />
      <ul v-else class="group changes">
        <li v-for="{ name, from, to, widens, problem } in found.changes" :key="name" class="stack tight">
          <div class="row">
            <label class="row grow medium">
              <input v-model="names" type="checkbox" :value="name" :disabled="problem !== null" />
              {{ t(`projectSettings.names.${name}`) }}
            </label>
            <UiBadge v-if="widens && !problem" tone="warning">{{ t('projectSettings.import.widens') }}</UiBadge>
          </div>
          <dl class="values">
            <dt class="muted small">{{ t('projectSettings.import.now') }}</dt>
            <dd class="muted code verbatim">{{ shown(from) }}</dd>
            <dt class="muted small">{{ t('projectSettings.import.new') }}</dt>
            <dd class="code verbatim">{{ shown(to) }}</dd>
          </dl>
          <p v-if="problem" class="toned small problem" data-tone="danger">{{ translate(problem) }}</p>
        </li>
      </ul>
    </UiResource>
    <UiError v-if="importing.error" :error="importing.error" />
    <UiFileInput ref="picker" accept=".json,.jsonc" @picked="file = $event[0]" />
    <template #actions>
      <UiButton class="other" @click="picker?.open()">{{ t('projectSettings.import.other') }}</UiButton>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton
        variant="primary"
        :disabled="names.length === 0 || preview.error !== null"
        :busy="importing.busy"
        @click="take"
      >
        {{ t('projectSettings.import.confirm') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.changes {
  flex: none;
}

li {
  padding: 8px 12px;
}

.values {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: baseline;
  gap: 2px 10px;
}

.values,
.problem {
  padding-left: 22px;
}

.other {
  margin-right: auto;
}
</style>

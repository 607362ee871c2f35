<script setup lang="ts">
import { describeSize } from '@shared/domain/attachment-rules';
import type { Plugin, PluginPreview } from '@shared/domain/plugin';
import { MAX_PLUGIN_FILES, MAX_PLUGIN_MB } from '@shared/domain/plugin-terms';
import { isUpToDate } from '@shared/domain/plugin-text';
import { FolderOpen } from '@lucide/vue';
import { computed, reactive, ref, useId } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { desktop } from '../connection/channels';
import { useConnection } from '../connection/store';
import PluginFacts from './PluginFacts.vue';
import PreviewFiles from './PreviewFiles.vue';
import { usePreview } from './preview';

const EXAMPLE = 'https://example.com/team/plugins.git';

/** With `updated`, it begins with a preview from that plugin's source. */
const { updated, projectId } = defineProps<{ updated: Plugin | null; projectId?: string }>();
const emit = defineEmits<{ installed: [name: string]; close: [] }>();
const connection = useConnection();
const preview = usePreview();
const installing = useAction();
const formId = useId();
const form = reactive({ location: '', ref: '', subfolder: '', ...updated?.source });
const listsFiles = ref(false);
const isForProject = updated ? updated.projectId !== null : projectId !== undefined;
const isCurrent = computed(() => preview.value !== null && isUpToDate(preview.value));
const title = computed(() => {
  const shown = preview.value;
  if (!shown) return updated ? t('plugins.named.update', { name: updated.name }) : t('plugins.install');
  return [shown.name, shown.version].filter(Boolean).join(' ');
});
const step = computed(() => t(`plugins.steps.${preview.progress?.step ?? 'starting'}`));

async function look(): Promise<void> {
  const { broker } = connection;
  const [wanted, subfolder] = [form.ref.trim() || undefined, form.subfolder.trim() || undefined];
  const source = { location: form.location, ref: wanted, subfolder };
  installing.error = null;
  await preview.start((previewId) =>
    updated
      ? broker.call('plugins.previewUpdate', { previewId, name: updated.name, projectId, ref: wanted })
      : broker.call('plugins.preview', { previewId, projectId, source }),
  );
  listsFiles.value = Boolean(preview.value?.changedFiles);
}

async function chooseFolder(): Promise<void> {
  form.location = (await desktop?.chooseFolder()) ?? form.location;
}

async function install({ name, digest }: PluginPreview): Promise<void> {
  if (!(await installing.run(() => connection.broker.call('plugins.install', { previewId: preview.id, digest }))))
    return;
  emit('installed', name);
  emit('close');
}

function goBack(): void {
  installing.error = null;
  preview.discard();
}

if (updated) void look();
</script>

<template>
  <UiDialog
    :title
    :description="t(isForProject ? 'plugins.forProject' : 'plugins.forAll')"
    :width="720"
    @close="installing.busy || emit('close')"
  >
    <template v-if="preview.value">
      <UiCallout v-if="isCurrent" tone="success" role="status" class="fixed">{{ t('plugins.upToDate') }}</UiCallout>
      <UiCallout v-else-if="preview.value.problem" tone="warning" class="fixed">
        {{ translate(preview.value.problem) }}
      </UiCallout>
      <UiError v-if="installing.error" :error="installing.error" class="fixed" />
      <PluginFacts :plugin="preview.value" />
      <UiDisclosure v-model:open="listsFiles" class="fixed">
        <template #summary>
          <strong class="small">{{ t('plugins.fileCount', { count: preview.value.files }) }}</strong>
          <span class="small muted grow">
            {{ describeSize(preview.value.bytes) }}
            <template v-if="preview.value.changedFiles">
              · {{ t('plugins.changedFiles', { count: preview.value.changedFiles }) }}
            </template>
          </span>
        </template>
        <PreviewFiles :preview-id="preview.id" />
      </UiDisclosure>
    </template>
    <form v-else :id="formId" class="stack" @submit.prevent="preview.id || look()">
      <UiField
        v-slot="{ id }"
        :label="t('plugins.location')"
        :hint="t('plugins.limits', { files: MAX_PLUGIN_FILES, size: MAX_PLUGIN_MB })"
      >
        <div class="row">
          <input
            :id
            v-model="form.location"
            class="input code"
            spellcheck="false"
            required
            autofocus
            :readonly="updated !== null"
            :placeholder="EXAMPLE"
          />
          <UiButton v-if="desktop && !updated" :icon="FolderOpen" :label="t('plugins.choose')" @click="chooseFolder" />
        </div>
      </UiField>
      <div class="row">
        <UiField v-slot="{ id }" class="grow" :label="t('plugins.ref')">
          <input :id v-model="form.ref" class="input code" spellcheck="false" :placeholder="t('plugins.optional')" />
        </UiField>
        <UiField v-slot="{ id }" class="grow" :label="t('plugins.subfolder')">
          <input
            :id
            v-model="form.subfolder"
            class="input code"
            spellcheck="false"
            :readonly="updated !== null"
            :placeholder="t('plugins.optional')"
          />
        </UiField>
      </div>
      <div v-if="preview.id" class="stack tight" role="status">
        <span class="small muted">{{ step }}</span>
        <progress v-if="preview.progress?.percent" :aria-label="step" :value="preview.progress.percent" max="100" />
        <progress v-else :aria-label="step" />
      </div>
      <UiError v-if="preview.error" :error="preview.error" />
    </form>
    <template #actions>
      <UiButton v-if="preview.value" :disabled="installing.busy" @click="goBack">{{ t('common.goBack') }}</UiButton>
      <UiButton :disabled="installing.busy" @click="emit('close')">
        {{ t(isCurrent ? 'plugins.close' : 'common.cancel') }}
      </UiButton>
      <UiButton v-if="!preview.value" variant="primary" type="submit" :form="formId" :busy="preview.id !== ''">
        {{ t('plugins.preview') }}
      </UiButton>
      <UiButton
        v-else-if="!isCurrent"
        variant="primary"
        :busy="installing.busy"
        :disabled="preview.value.problem !== null"
        @click="install(preview.value)"
      >
        {{ t(preview.value.replaces ? 'plugins.confirmUpdate' : 'plugins.confirmInstall') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

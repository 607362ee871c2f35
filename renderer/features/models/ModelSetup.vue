<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import type { ModelProfile } from '@shared/domain/model';
import { modelPresets, type PresetName } from '@shared/domain/model-presets';
import { providers } from '@shared/domain/vocabulary';
import { FolderOpen } from '@lucide/vue';
import { computed, watch } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useProjects } from '../projects/store';
import KeyFields from './KeyFields.vue';
import { useModelForm } from './model-form';
import MoreFields from './MoreFields.vue';
import OllamaStatus from './OllamaStatus.vue';
import PullModel from './PullModel.vue';
import TestResult from './TestResult.vue';

const { overview, edited } = defineProps<{ overview: ModelOverview; edited?: ModelProfile }>();
const emit = defineEmits<{ done: [] }>();
const { fields, ollama, action, state, submit } = useModelForm(edited);
const projects = useProjects();

const kinds = computed(() =>
  providers.map((value) => ({ value, label: t(`providers.${value}.label`), hint: t(`providers.${value}.hint`) })),
);
const presets = computed(() => [
  { value: 'other' as const, label: t('models.otherServer') },
  ...(Object.keys(modelPresets) as PresetName[])
    .filter((name) => modelPresets[name].provider === 'openai')
    .map((value) => ({ value, label: modelPresets[value].label })),
]);
const keyProps = computed(() => ({ overview, hasStoredKey: edited?.keySource === 'keychain' }));
const isComplete = computed(() => fields.baseUrl.trim() !== '' && fields.model.trim() !== '');
const replaces = computed(
  () => !state.savedAs && overview.profiles.some(({ name }) => name === (fields.name.trim() || fields.model.trim())),
);

watch(
  () => state.savedAs,
  (name) => name && emit('done'),
);
</script>

<template>
  <form
    class="stack setup"
    :aria-label="edited && t('models.editing', { name: edited.name })"
    @submit.prevent="submit('save')"
  >
    <UiChoice v-model="fields.provider" inline :label="t('models.kind')" :options="kinds" />
    <OllamaStatus v-if="fields.provider === 'ollama' && !edited" :ollama />

    <div :class="{ names: fields.provider === 'openai' }">
      <UiField
        v-slot="{ id }"
        :label="t('models.url')"
        :hint="fields.provider === 'openai' ? t('models.urlHint') : undefined"
      >
        <input :id v-model="fields.baseUrl" class="input" spellcheck="false" inputmode="url" />
      </UiField>
      <UiField v-if="fields.provider === 'openai'" v-slot="{ id }" :label="t('models.preset')">
        <UiSelect :id v-model="fields.preset" :label="t('models.preset')" :options="presets" />
      </UiField>
    </div>
    <KeyFields v-if="fields.provider !== 'ollama'" :model-value="fields" v-bind="keyProps" />

    <div :class="{ names: !edited }">
      <UiField
        v-slot="{ id }"
        :label="t('models.model')"
        :hint="state.offered?.length === 0 ? t('models.noneOffered') : undefined"
      >
        <UiSelect
          v-if="state.offered?.length"
          :id
          v-model="fields.model"
          :label="t('models.model')"
          :options="state.offered.map((value) => ({ value, label: value }))"
        />
        <div v-else class="row">
          <input :id v-model="fields.model" class="input" spellcheck="false" />
          <UiButton
            v-if="!edited"
            :disabled="!fields.baseUrl.trim()"
            :busy="state.pending === 'list'"
            needs="configure"
            @click="submit('list')"
          >
            {{ t('models.list') }}
          </UiButton>
        </div>
      </UiField>
      <UiField
        v-if="!edited"
        v-slot="{ id }"
        :label="t('models.name')"
        :hint="replaces ? t('models.replaces') : undefined"
      >
        <input :id v-model="fields.name" class="input" :placeholder="fields.model" />
      </UiField>
    </div>
    <PullModel v-if="fields.provider === 'ollama' && !edited" :base-url="fields.baseUrl.trim()" />

    <UiDisclosure :open="edited && true">
      <template #summary>{{ t('models.more') }}</template>
      <KeyFields v-if="fields.provider === 'ollama'" :model-value="fields" v-bind="keyProps" />
      <MoreFields :model-value="fields" :keychain-available="overview.keychainAvailable" />
    </UiDisclosure>

    <UiError v-if="action.error" :error="action.error" />
    <UiCallout v-else-if="state.savedAs" tone="success" role="status">
      {{ t(overview.defaultProfile === state.savedAs ? 'models.saved' : 'models.savedSpare', { name: state.savedAs }) }}
      <template #actions>
        <UiButton :icon="FolderOpen" @click="projects.chooseFolder">{{ t('projects.open') }}</UiButton>
      </template>
    </UiCallout>
    <TestResult v-else-if="state.test" :test="state.test" />

    <div class="row actions">
      <UiButton v-if="edited" @click="emit('done')">{{ t('common.cancel') }}</UiButton>
      <template v-else>
        <label v-if="overview.defaultProfile" class="row grow">
          <input v-model="state.makesDefault" type="checkbox" />{{ t('models.makeDefault') }}
        </label>
        <UiButton :disabled="!isComplete" :busy="state.pending === 'test'" needs="configure" @click="submit('test')">
          {{ t('models.test') }}
        </UiButton>
      </template>
      <UiButton
        type="submit"
        variant="primary"
        :disabled="!isComplete"
        :busy="state.pending === 'save'"
        needs="configure"
      >
        {{ t('models.save') }}
      </UiButton>
    </div>
  </form>
</template>

<style scoped>
.setup {
  gap: 14px;
  padding: 16px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--raised);
}

.names {
  display: grid;
  grid-template-columns: 3fr 2fr;
  gap: 12px;
}

.actions {
  justify-content: flex-end;
}
</style>

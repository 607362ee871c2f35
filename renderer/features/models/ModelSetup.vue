<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import { providers } from '@shared/domain/vocabulary';
import { FolderOpen } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useProjects } from '../projects/store';
import { useModelForm } from './model-form';
import OllamaStatus from './OllamaStatus.vue';
import TestResult from './TestResult.vue';

const { overview } = defineProps<{ overview: ModelOverview }>();
const { fields, ollama, action, state, submit } = useModelForm();
const projects = useProjects();

const kinds = computed(() =>
  providers.map((value) => ({ value, label: t(`providers.${value}.label`), hint: t(`providers.${value}.hint`) })),
);
const isComplete = computed(() => fields.baseUrl.trim() !== '' && fields.model.trim() !== '');
const replaces = computed(
  () => !state.savedAs && overview.profiles.some(({ name }) => name === (fields.name.trim() || fields.model.trim())),
);
</script>

<template>
  <form class="stack setup" @submit.prevent="submit('save')">
    <UiChoice v-model="fields.provider" inline :label="t('models.kind')" :options="kinds" />
    <OllamaStatus v-if="fields.provider === 'ollama'" :ollama />

    <UiField
      v-slot="{ id }"
      :label="t('models.url')"
      :hint="fields.provider === 'openai' ? t('models.urlHint') : undefined"
    >
      <input :id v-model="fields.baseUrl" class="input" spellcheck="false" inputmode="url" />
    </UiField>

    <template v-if="fields.provider === 'openai'">
      <UiField v-if="overview.keychainAvailable" v-slot="{ id }" :label="t('models.key')" :hint="t('models.keyHint')">
        <input :id v-model="fields.apiKey" class="input" type="password" autocomplete="off" />
      </UiField>
      <UiCallout v-else>
        <p>{{ t('models.noKeychain') }}</p>
        <label class="row medium">
          <input v-model="fields.keyFromEnvironment" type="checkbox" />{{ t('models.useEnvironmentKey') }}
        </label>
        <p v-if="!overview.environmentHasKey" class="muted small">{{ t('models.environmentKeyUnset') }}</p>
      </UiCallout>
    </template>

    <div class="names">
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
          <UiButton :disabled="!fields.baseUrl.trim()" :busy="state.pending === 'list'" @click="submit('list')">
            {{ t('models.list') }}
          </UiButton>
        </div>
      </UiField>
      <UiField v-slot="{ id }" :label="t('models.name')" :hint="replaces ? t('models.replaces') : undefined">
        <input :id v-model="fields.name" class="input" :placeholder="fields.model" />
      </UiField>
    </div>

    <div v-if="fields.provider === 'openai'" class="names">
      <UiField v-slot="{ id }" :label="t('prices.input')" :hint="t('prices.hint')">
        <input :id v-model="fields.inputPrice" class="input" type="number" min="0" step="any" />
      </UiField>
      <UiField v-slot="{ id }" :label="t('prices.output')">
        <input :id v-model="fields.outputPrice" class="input" type="number" min="0" step="any" />
      </UiField>
    </div>

    <UiError v-if="action.error" :error="action.error" />
    <UiCallout v-else-if="state.savedAs" tone="success" role="status">
      {{ t('models.saved', { name: state.savedAs }) }}
      <template #actions>
        <UiButton :icon="FolderOpen" @click="projects.chooseFolder">{{ t('projects.open') }}</UiButton>
      </template>
    </UiCallout>
    <TestResult v-else-if="state.test" :test="state.test" />

    <div class="row actions">
      <UiButton :disabled="!isComplete" :busy="state.pending === 'test'" @click="submit('test')">
        {{ t('models.test') }}
      </UiButton>
      <UiButton type="submit" variant="primary" :disabled="!isComplete" :busy="state.pending === 'save'">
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

<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import { providers } from '@shared/domain/vocabulary';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';
import { useModelForm } from '../models/model-form';

const { overview } = defineProps<{ overview: ModelOverview }>();
const emit = defineEmits<{ saved: [name: string] }>();
const { broker } = useConnection();
const { fields, state, action } = useModelForm();

const embeddingProviders = providers.filter((provider) => provider !== 'anthropic');
const kinds = computed(() =>
  embeddingProviders.map((value) => ({
    value,
    label: t(`providers.${value}.label`),
    hint: t(`providers.${value}.hint`),
  })),
);
const replaces = computed(() => overview.profiles.some(({ name }) => name === fields.model.trim()));

async function save(): Promise<void> {
  const { provider, baseUrl, model, apiKey, keyFromEnvironment, inputPrice } = fields;
  const prices = inputPrice ? { input: inputPrice, output: 0 } : undefined;
  const draft = { provider, baseUrl, model, apiKey, keyFromEnvironment, prices };
  emit('saved', (await broker.call('semantic.addProfile', { draft })).name);
}
</script>

<template>
  <form class="stack" @submit.prevent="action.run(save)">
    <UiChoice v-model="fields.provider" inline :label="t('models.kind')" :options="kinds" />
    <UiField
      v-slot="{ id }"
      :label="t('models.url')"
      :hint="fields.provider === 'openai' ? t('models.urlHint') : undefined"
    >
      <input :id v-model="fields.baseUrl" class="input" spellcheck="false" inputmode="url" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('models.model')" :hint="t(replaces ? 'models.replaces' : 'semantic.addHint')">
      <input :id v-model="fields.model" class="input" spellcheck="false" :list="`${id}-offered`" />
      <datalist :id="`${id}-offered`">
        <option v-for="name in state.offered" :key="name" :value="name" />
      </datalist>
    </UiField>
    <template v-if="fields.provider === 'openai'">
      <UiField v-if="overview.keychainAvailable" v-slot="{ id }" :label="t('models.key')" :hint="t('models.keyHint')">
        <input :id v-model="fields.apiKey" class="input" type="password" autocomplete="off" />
      </UiField>
      <label v-else class="row">
        <input v-model="fields.keyFromEnvironment" type="checkbox" />{{ t('models.useEnvironmentKey') }}
      </label>
      <UiField v-slot="{ id }" :label="t('prices.input')" :hint="t('prices.hint')">
        <input :id v-model="fields.inputPrice" class="input" type="number" min="0" step="any" />
      </UiField>
    </template>
    <UiError v-if="action.error" :error="action.error" />
    <div class="row">
      <UiButton
        type="submit"
        :disabled="!fields.baseUrl.trim() || !fields.model.trim()"
        :busy="action.busy"
        needs="configure"
      >
        {{ t('semantic.testAndSave') }}
      </UiButton>
    </div>
  </form>
</template>

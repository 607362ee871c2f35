<script setup lang="ts">
import { reasoningLevels } from '@shared/domain/vocabulary';
import { Plus, X } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { type Fields, headerSources, numberFields, priceFields, switchStates } from './profile-fields';

const { keychainAvailable } = defineProps<{ keychainAvailable: boolean }>();
const fields = defineModel<Fields>({ required: true });

const levels = computed(() =>
  (['auto', ...reasoningLevels] as const).map((value) => ({ value, label: t(`modelFields.choices.${value}`) })),
);
const switches = computed(() => switchStates.map((value) => ({ value, label: t(`modelFields.choices.${value}`) })));
const sources = computed(() => headerSources.map((value) => ({ value, label: t(`modelFields.sources.${value}`) })));

function addHeader(): void {
  fields.value.headers.push({ name: '', source: keychainAvailable ? 'secret' : 'variable', value: '' });
}
</script>

<template>
  <div class="fields">
    <UiField v-for="name in numberFields" :key="name" v-slot="{ id }" :label="t(`modelFields.${name}`)">
      <input
        :id
        v-model="fields[name]"
        class="input"
        type="number"
        min="0"
        :step="name === 'temperature' ? 'any' : 1"
        :placeholder="t('modelFields.choices.auto')"
      />
    </UiField>
    <UiField v-slot="{ id }" :label="t('modelFields.reasoning')">
      <UiSelect :id v-model="fields.reasoning" :label="t('modelFields.reasoning')" :options="levels" />
    </UiField>
    <UiField
      v-for="name in ['vision', 'compact'] as const"
      :key="name"
      v-slot="{ id }"
      :label="t(`modelFields.${name}`)"
    >
      <UiSelect :id v-model="fields[name]" :label="t(`modelFields.${name}`)" :options="switches" />
    </UiField>
  </div>
  <div class="stack tight">
    <div class="fields four">
      <UiField v-for="name in priceFields" :key="name" v-slot="{ id }" :label="t(`modelFields.${name}`)">
        <input :id v-model="fields[name]" class="input" type="number" min="0" step="any" />
      </UiField>
    </div>
    <p class="muted small">{{ t('prices.hint') }}</p>
  </div>
  <div class="fields two">
    <UiField
      v-for="name in ['proxy', 'tags'] as const"
      :key="name"
      v-slot="{ id }"
      :label="t(`modelFields.${name}`)"
      :hint="t(`modelFields.${name}Hint`)"
    >
      <input :id v-model="fields[name]" class="input" spellcheck="false" />
    </UiField>
  </div>
  <div v-for="(header, index) in fields.headers" :key="index" class="fields header">
    <input
      v-model="header.name"
      class="input"
      spellcheck="false"
      :aria-label="t('modelFields.headerName')"
      :placeholder="t('modelFields.headerName')"
    />
    <UiSelect
      v-model="header.source"
      :label="t('modelFields.headerSource')"
      :options="sources"
      @update:model-value="header.value = ''"
    />
    <input
      v-model="header.value"
      class="input"
      :type="header.source === 'secret' ? 'password' : 'text'"
      autocomplete="off"
      spellcheck="false"
      :aria-label="t('modelFields.headerValue')"
      :placeholder="t(`modelFields.values.${header.source}`)"
    />
    <UiButton
      variant="quiet"
      :icon="X"
      :label="t('modelFields.removeHeader')"
      @click="fields.headers.splice(index, 1)"
    />
  </div>
  <div class="row">
    <UiButton :icon="Plus" @click="addHeader">{{ t('modelFields.addHeader') }}</UiButton>
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: 10px 12px;
}

.two {
  grid-template-columns: repeat(2, minmax(0, 1fr));
}

.four {
  grid-template-columns: repeat(4, minmax(0, 1fr));
}

.header {
  grid-template-columns: repeat(3, minmax(0, 1fr)) auto;
}
</style>

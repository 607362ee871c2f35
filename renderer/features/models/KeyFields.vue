<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import { DEFAULT_KEY_VARIABLE } from '@shared/domain/model-terms';
import { computed } from 'vue';
import { t } from '../../locales';
import UiField from '../../ui/UiField.vue';
import type { Fields } from './profile-fields';

const { overview } = defineProps<{ overview: ModelOverview; hasStoredKey: boolean }>();
const fields = defineModel<Fields>({ required: true });
const isUnset = computed(() => !fields.value.keyVariable.trim() && !overview.environmentHasKey);
</script>

<template>
  <template v-if="!fields.keyFromEnvironment">
    <UiField
      v-if="overview.keychainAvailable"
      v-slot="{ id }"
      :label="t('models.key')"
      :hint="t(hasStoredKey ? 'models.keyKept' : 'models.keyHint')"
    >
      <input :id v-model="fields.apiKey" class="input" type="password" autocomplete="off" />
    </UiField>
    <label v-if="hasStoredKey" class="row"
      ><input v-model="fields.dropsKey" type="checkbox" />{{ t('models.dropKey') }}</label
    >
  </template>
  <div class="stack tight">
    <label class="row"
      ><input v-model="fields.keyFromEnvironment" type="checkbox" />{{ t('models.useVariable') }}</label
    >
    <p v-if="!overview.keychainAvailable" class="muted small">{{ t('models.noKeychain') }}</p>
  </div>
  <UiField
    v-if="fields.keyFromEnvironment"
    v-slot="{ id }"
    :label="t('models.keyVariable')"
    :hint="isUnset ? t('models.environmentKeyUnset') : undefined"
  >
    <input :id v-model="fields.keyVariable" class="input" spellcheck="false" :placeholder="DEFAULT_KEY_VARIABLE" />
  </UiField>
</template>

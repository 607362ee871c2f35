<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiResource from '../../ui/UiResource.vue';
import type { ModelForm } from './model-form';

defineProps<{ ollama: ModelForm['ollama'] }>();
</script>

<template>
  <UiResource v-slot="{ value: { baseUrl, models } }" :of="ollama">
    <UiCallout v-if="models?.length" tone="success">{{ t('models.ollamaFound', { count: models.length }) }}</UiCallout>
    <UiCallout v-else>
      {{ t(models ? 'models.ollamaEmpty' : 'models.ollamaMissing', { baseUrl }) }}
      <template #actions>
        <UiButton :busy="ollama.loading" @click="ollama.reload">{{ t('models.lookAgain') }}</UiButton>
      </template>
    </UiCallout>
  </UiResource>
</template>

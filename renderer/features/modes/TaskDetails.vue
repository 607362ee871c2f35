<script setup lang="ts">
import { MAX_TITLE_LENGTH } from '@shared/domain/attachment-rules';
import { ref } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiField from '../../ui/UiField.vue';
import type { Details } from './draft';

const details = defineModel<Details>({ required: true });
const open = ref(Boolean(details.value.title || details.value.issue || details.value.criteria));
</script>

<template>
  <UiDisclosure v-model:open="open">
    <template #summary
      ><span class="muted">{{ t('inputs.details') }}</span></template
    >
    <UiField v-slot="{ id }" :label="t('inputs.title')">
      <input
        :id
        v-model="details.title"
        class="input"
        :maxlength="MAX_TITLE_LENGTH"
        :placeholder="t('inputs.titleHint')"
      />
    </UiField>
    <UiField v-slot="{ id }" :label="t('inputs.issue')" :hint="t('inputs.issueHint')">
      <textarea :id v-model="details.issue" class="input" rows="3" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('inputs.criteria')" :hint="t('inputs.criteriaHint')">
      <textarea :id v-model="details.criteria" class="input" rows="3" />
    </UiField>
  </UiDisclosure>
</template>

<style scoped>
textarea {
  resize: vertical;
}
</style>

<script setup lang="ts">
import { Paperclip } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiField from '../../ui/UiField.vue';
import UiFileInput from '../../ui/UiFileInput.vue';
import type { Details } from './draft';
import FileChips from './FileChips.vue';
import type { PickedFile } from './files';

const details = defineModel<Details>({ required: true });
const files = defineModel<PickedFile[]>('files', { required: true });
defineEmits<{ picked: [files: File[]] }>();
const picker = useTemplateRef('picker');
</script>

<template>
  <UiField
    v-if="details.target === 'revision'"
    v-slot="{ id }"
    :label="t('inputs.revision')"
    :hint="t('inputs.revisionHint')"
  >
    <input :id v-model="details.revision" class="input code" spellcheck="false" />
  </UiField>
  <UiField
    v-else-if="details.target === 'patch'"
    v-slot="{ id }"
    :label="t('inputs.patch')"
    :hint="t('inputs.patchHint')"
  >
    <FileChips v-if="files.length" v-model="files" />
    <template v-else>
      <textarea :id v-model="details.patch" class="input code" rows="5" spellcheck="false" />
      <div>
        <UiButton :icon="Paperclip" @click="picker?.open()">{{ t('inputs.pickPatch') }}</UiButton>
        <UiFileInput ref="picker" @picked="$emit('picked', $event)" />
      </div>
    </template>
  </UiField>
</template>

<style scoped>
textarea {
  resize: vertical;
}
</style>

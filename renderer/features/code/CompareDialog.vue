<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import TextChange from '../history/TextChange.vue';
import type { OpenDocument } from './document';

const { document, against } = defineProps<{ document: OpenDocument; against: 'disk' | 'base' }>();
const emit = defineEmits<{ close: [] }>();

// Fixed as the dialog opens, so that a save replaces only the version that the user has been shown.
const before = against === 'disk' ? document.state.saved : document.state.base;
const seenHash = document.state.file?.form?.hash;

async function replace(): Promise<void> {
  await document.save(seenHash);
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t(`editor.comparison.${against}.title`)"
    :description="t(`editor.comparison.${against}.hint`, { path: document.path })"
    :width="1000"
    @close="emit('close')"
  >
    <div class="group fill sides" @keydown.esc.capture="emit('close')">
      <TextChange :path="document.path" :before :after="document.text" />
    </div>
    <template #actions>
      <UiButton @click="emit('close')">{{ t(against === 'disk' ? 'editor.keepEditing' : 'pathOffer.close') }}</UiButton>
      <template v-if="against === 'disk'">
        <UiButton @click="(document.discard(), emit('close'))">{{ t('editor.takeDisk') }}</UiButton>
        <UiButton variant="danger" :disabled="!document.isEditable" :busy="document.saving.busy" @click="replace">
          {{ t('editor.replaceDisk') }}
        </UiButton>
      </template>
    </template>
  </UiDialog>
</template>

<style scoped>
.sides {
  flex: none;
  height: min(460px, 60vh);
  background: var(--surface);
}
</style>

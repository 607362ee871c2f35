<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import type { Tabs } from './tabs';
import { nameOf } from './tree-rows';

const { tabs, path } = defineProps<{ tabs: Tabs; path: string }>();
const emit = defineEmits<{ close: [] }>();
const document = tabs.documentOf(path);

function discard(): void {
  tabs.close(path);
  emit('close');
}

/** A save that fails says why above the file. */
async function save(): Promise<void> {
  if (await document.save()) tabs.close(path);
  else tabs.open({ path });
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t('editor.closeTitle', { name: nameOf(path) })"
    :description="t('editor.closeHint')"
    @close="emit('close')"
  >
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton @click="discard">{{ t('editor.closeUnsaved') }}</UiButton>
      <UiButton variant="primary" :busy="document.saving.busy" @click="save">{{ t('editor.save') }}</UiButton>
    </template>
  </UiDialog>
</template>

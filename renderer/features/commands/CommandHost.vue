<script setup lang="ts">
import { onUnmounted } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import CommandPalette from './CommandPalette.vue';
import { pageButtons } from './page-buttons';
import ShortcutList from './ShortcutList.vue';
import { useShortcuts } from './store';

const shortcuts = useShortcuts();

// Before the editor and the terminal, which keep the keys that they see.
window.addEventListener('keydown', shortcuts.onKey, { capture: true });
onUnmounted(() => window.removeEventListener('keydown', shortcuts.onKey, { capture: true }));
</script>

<template>
  <CommandPalette v-if="shortcuts.dialog === 'palette'" />
  <UiDialog
    v-else-if="shortcuts.dialog === 'shortcuts'"
    :title="t('shortcuts.title')"
    :description="t('shortcuts.description')"
    :width="600"
    @close="shortcuts.dialog = null"
  >
    <ShortcutList :more="pageButtons(shortcuts.chosen)" />
    <template #actions>
      <UiButton @click="shortcuts.dialog = null">{{ t('frame.close') }}</UiButton>
    </template>
  </UiDialog>
  <div v-if="shortcuts.failure" class="failure">
    <UiError :error="shortcuts.failure">
      <UiButton @click="shortcuts.failure = null">{{ t('common.dismiss') }}</UiButton>
    </UiError>
  </div>
</template>

<style scoped>
.failure {
  position: fixed;
  top: 48px;
  left: calc(50% - 240px);
  z-index: 15;
  width: 480px;
  border-radius: var(--radius-lg);
  background: var(--raised);
  box-shadow: var(--shadow-high);
}
</style>

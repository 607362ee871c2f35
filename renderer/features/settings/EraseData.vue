<script setup lang="ts">
import { Trash } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useCommands } from '../commands/registry';
import EraseDialog from './EraseDialog.vue';

const isAsking = ref(false);
const ask = (): boolean => (isAsking.value = true);

useCommands(() => [
  { id: 'data.erase', needs: 'configure', group: t('nav.settings'), title: t('storedData.erase.action'), run: ask },
]);
</script>

<template>
  <div class="row group erase">
    <p class="grow muted">{{ t('storedData.erase.hint') }}</p>
    <UiButton :icon="Trash" needs="configure" @click="ask">{{ t('storedData.erase.action') }}</UiButton>
  </div>
  <EraseDialog v-if="isAsking" @close="isAsking = false" />
</template>

<style scoped>
.erase {
  padding: 11px 14px;
}
</style>

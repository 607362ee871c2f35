<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import type { Pages } from './pages';

defineProps<{ pages: Pages<{ next: number | null }> }>();
</script>

<template>
  <div v-if="pages.hasNewer.value || pages.page.value?.next" class="row">
    <UiButton :disabled="!pages.hasNewer.value" @click="pages.newer">{{ t('usage.newer') }}</UiButton>
    <UiButton :disabled="!pages.page.value?.next" @click="pages.older">{{ t('usage.older') }}</UiButton>
  </div>
</template>

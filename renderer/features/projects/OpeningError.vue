<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useProjects } from './store';

const { opening } = useProjects();
</script>

<template>
  <UiError v-if="opening.error" :error="opening.error">
    <UiButton @click="opening.error = null">{{ t('common.dismiss') }}</UiButton>
  </UiError>
</template>

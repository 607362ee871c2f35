<script setup lang="ts">
import { t } from '../../locales';
import UiPage from '../../ui/UiPage.vue';
import McpServers from '../mcp/McpServers.vue';
</script>

<template>
  <UiPage :title="t('frame.extensions')" :description="t('frame.extensionsHint')"><McpServers /></UiPage>
</template>

<script setup lang="ts">
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import type { Draft } from '../code/drafts';

/** The broker knows nothing of these, so none of its previews names them. */
defineProps<{ drafts: Draft[] }>();
</script>

<template>
  <UiCallout v-if="drafts.length" tone="danger" class="fixed">
    <strong>{{ t('projectRemoval.unsaved') }}</strong>
    <ul class="list" tabindex="0" :aria-label="t('projectRemoval.unsaved')">
      <li v-for="{ projectId, taskId, path } in drafts" :key="`${taskId ?? projectId}/${path}`" class="code verbatim">
        {{ path }}
      </li>
    </ul>
  </UiCallout>
</template>

<style scoped>
.list {
  max-height: 100px;
  overflow: auto;
  scrollbar-width: thin;
}
</style>

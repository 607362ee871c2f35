<script setup lang="ts">
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import { codeAddress } from './address';
import { useFileDrafts } from './drafts';

// Stands wherever tasks can be applied, because an apply carries only what is saved in their worktrees.
const { projectId, taskIds } = defineProps<{ projectId: string; taskIds: string[] }>();
const drafts = useFileDrafts();
const addresses = computed(() =>
  taskIds.flatMap((taskId) =>
    drafts.pathsIn({ projectId, taskId }).map((path) => codeAddress({ projectId, taskId }, { path })),
  ),
);
</script>

<template>
  <UiCallout v-if="addresses[0]" tone="warning" role="status">
    <div class="row">
      <p class="grow">{{ t('editor.unsavedInTask', { count: addresses.length }) }}</p>
      <RouterLink class="link fixed" :to="addresses[0]">{{ t('editor.openIn') }}</RouterLink>
    </div>
  </UiCallout>
</template>

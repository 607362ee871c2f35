<script setup lang="ts">
import type { UnappliedWork } from '@shared/domain/project-removal';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import LineCounts from '../changes/LineCounts.vue';

defineProps<{ work: UnappliedWork[] }>();
</script>

<template>
  <UiCallout tone="danger" class="fixed">
    <strong>{{ t('projectRemoval.lost') }}</strong>
    <ul class="stack list" tabindex="0" :aria-label="t('projectRemoval.lost')">
      <li v-for="{ task, worktree, paths, files, additions, deletions, holdsMore } in work" :key="task.id">
        <p class="row">
          <span class="truncate medium grow">{{ task.title }}</span>
          <LineCounts v-if="files" :additions :deletions />
        </p>
        <p v-for="path in paths" :key="path" class="code verbatim">{{ path }}</p>
        <p v-if="files > paths.length" class="small">
          {{ t('projectRemoval.morePaths', { count: files - paths.length }) }}
        </p>
        <p v-if="holdsMore" class="small verbatim">{{ t('projectRemoval.holdsMore', { path: worktree ?? '' }) }}</p>
      </li>
    </ul>
  </UiCallout>
</template>

<style scoped>
.list {
  max-height: 200px;
  overflow: auto;
  scrollbar-width: thin;
}
</style>

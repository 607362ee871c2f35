<script setup lang="ts">
import type { Listed } from '@shared/api/data';
import type { KeepingReason } from '@shared/domain/data-terms';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';

defineProps<{ label: string; of: { total: number; tasks: (Listed['tasks'][number] & { why?: KeepingReason })[] } }>();
</script>

<template>
  <div class="stack tight">
    <p class="medium">{{ label }}</p>
    <ul class="group tasks" :aria-label="label">
      <li v-for="{ id, title, project, why } in of.tasks" :key="id" class="row">
        <RouterLink class="link truncate grow" :to="`/tasks/${id}`">{{ title }}</RouterLink>
        <span class="muted small fixed">{{ why ? t(`storedData.reasons.${why}`) : project }}</span>
      </li>
      <li v-if="of.total > of.tasks.length" class="muted small">
        {{ t('storedData.more', { count: of.total - of.tasks.length }) }}
      </li>
    </ul>
  </div>
</template>

<style scoped>
.tasks {
  max-height: 190px;
  overflow-y: auto;
}

li {
  padding: 5px 12px;
}
</style>

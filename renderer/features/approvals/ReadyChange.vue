<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { FileDiff } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiCard from '../../ui/UiCard.vue';
import ChangeActions from '../changes/ChangeActions.vue';
import LineCounts from '../changes/LineCounts.vue';
import { provideOutcome } from '../history/outcome';

/** Enough to recognise a change. The task's page lists all. */
const MAX_FILES = 8;

const { task } = defineProps<{ task: Task }>();
provideOutcome(() => task);
</script>

<template>
  <UiCard :icon="FileDiff" :title="t('statuses.awaitingPatchApproval')" waiting>
    <template #status>
      <UiBadge v-if="task.review" :tone="task.review.findings.length ? 'warning' : 'success'">
        {{ t('review.findings', { count: task.review.findings.length }) }}
      </UiBadge>
    </template>
    <p v-if="task.review" class="verbatim">{{ task.review.summary }}</p>
    <ul class="stack tight">
      <li v-for="{ path, additions, deletions } in task.changes.slice(0, MAX_FILES)" :key="path" class="row">
        <code class="truncate">{{ showInvisible(path) }}</code>
        <LineCounts :additions :deletions />
      </li>
    </ul>
    <p>
      <RouterLink class="link medium" :to="`/tasks/${task.id}`">
        {{ t('centre.readDiff', { count: task.changes.length }) }}
      </RouterLink>
    </p>
    <ChangeActions class="foot" :task />
  </UiCard>
</template>

<style scoped>
.foot {
  margin: 0 -14px -12px;
}
</style>

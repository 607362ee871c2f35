<script setup lang="ts">
import type { Group } from '@shared/domain/group-standing';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiPage from '../../ui/UiPage.vue';
import WaitingTask from '../approvals/WaitingTask.vue';
import LandingChecks from '../landing/LandingChecks.vue';
import LandingConflicts from '../landing/LandingConflicts.vue';
import { useTasks } from '../tasks/store';
import AttemptTable from './AttemptTable.vue';
import BoardMessages from './BoardMessages.vue';
import { provideGroupDeeds } from './group-actions';
import GroupBadge from './GroupBadge.vue';
import GroupOutcome from './GroupOutcome.vue';
import PartRow from './PartRow.vue';

const { group } = defineProps<{ group: Group }>();
const tasks = useTasks();
provideGroupDeeds(() => group.id);

const asking = computed(() =>
  group.members
    .flatMap(({ task }) => (task && tasks.find(task.id)) ?? [])
    .filter(({ waitingFor }) => waitingFor !== null && waitingFor.kind !== 'patch'),
);
</script>

<template>
  <UiPage :title="group.title">
    <template #description>
      <p class="muted">
        {{ t(`groups.${group.kind}.summary`, { count: group.size, workers: group.workers }) }} ·
        <RouterLink class="link" :to="`/tasks/${group.planTaskId}`">{{ t('groups.plan') }}</RouterLink> ·
        <time :datetime="group.createdAt">{{ formatAge(group.createdAt) }}</time>
      </p>
    </template>
    <template #actions><GroupBadge :status="group.status" role="status" :aria-label="t('groups.status')" /></template>
    <div class="stack cards">
      <GroupOutcome :group />
      <AttemptTable v-if="group.kind === 'attempts'" :members="group.members" />
      <ol v-else class="group" :aria-label="t('groups.team.heading')">
        <PartRow v-for="member in group.members" :key="member.number" :member />
      </ol>
      <WaitingTask v-for="task in asking" :key="task.id" :task />
      <template v-if="group.landing">
        <LandingConflicts v-if="group.landing.conflicts.length > 0" :landing="group.landing" />
        <LandingChecks v-else-if="group.landing.checks.length > 0" :landing="group.landing" />
      </template>
      <BoardMessages v-if="group.kind === 'team'" :group />
    </div>
  </UiPage>
</template>

<style scoped>
.cards {
  gap: 14px;
}
</style>

<script setup lang="ts">
import type { Member } from '@shared/domain/group-standing';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatCount, formatDollars, formatDuration } from '../../locales/format';
import LineCounts from '../changes/LineCounts.vue';
import CheckFigure from './CheckFigure.vue';
import FindingFigure from './FindingFigure.vue';
import FormerTries from './FormerTries.vue';
import MemberBadge from './MemberBadge.vue';
import MemberButtons from './MemberButtons.vue';

defineProps<{ members: Member[] }>();
const rows = ['rank', 'model', 'state', 'checks', 'findings', 'size', 'tokens', 'cost', 'time', 'change'] as const;
</script>

<template>
  <div class="group frame">
    <table :aria-label="t('groups.attempts.heading')">
      <thead>
        <tr>
          <td />
          <th v-for="{ number, rank } in members" :key="number" scope="col" :class="{ best: rank === 1 }">
            {{ t('groups.attempts.name', { number }) }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="row">
          <th scope="row" class="muted small">{{ t(`groups.rows.${row}`) }}</th>
          <td v-for="member in members" :key="member.number" :class="{ best: member.rank === 1 }">
            <div class="row wrap cell">
              <strong v-if="row === 'rank'">{{ member.rank ?? '–' }}</strong>
              <span v-else-if="row === 'model'" class="verbatim">{{
                member.profile ?? member.task?.model ?? '–'
              }}</span>
              <MemberBadge v-else-if="row === 'state'" :member />
              <template v-else-if="row === 'change'">
                <RouterLink v-if="member.task" class="link" :to="`/tasks/${member.task.id}`">
                  {{ t(member.figures?.files ? 'groups.openDiff' : 'groups.openTask') }}
                </RouterLink>
                <FormerTries :task-ids="member.formerTaskIds" />
              </template>
              <span v-else-if="!member.figures" class="muted">–</span>
              <CheckFigure v-else-if="row === 'checks'" :figures="member.figures" />
              <FindingFigure v-else-if="row === 'findings'" :findings="member.figures.findings" />
              <template v-else-if="row === 'size'">
                {{ t('common.files', { count: member.figures.files }) }}
                <LineCounts :additions="member.figures.additions" :deletions="member.figures.deletions" />
              </template>
              <template v-else-if="row === 'tokens'">{{ formatCount(member.figures.tokens) }}</template>
              <template v-else-if="row === 'time'">{{ formatDuration(member.figures.runningMs) }}</template>
              <template v-else>{{ member.figures.costUsd > 0 ? formatDollars(member.figures.costUsd) : '–' }}</template>
            </div>
          </td>
        </tr>
        <tr v-if="members.some(({ actions }) => actions.length > 0)">
          <td />
          <td v-for="member in members" :key="member.number" :class="{ best: member.rank === 1 }">
            <div class="row wrap cell"><MemberButtons :member /></div>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
  <p class="muted small">{{ t('groups.attempts.rule') }}</p>
</template>

<style scoped>
.frame {
  overflow-x: auto;
  scrollbar-width: thin;
}

table {
  width: 100%;
  border-collapse: collapse;
  table-layout: fixed;
}

th,
td {
  padding: 6px 12px;
  text-align: start;
}

thead th {
  width: 150px;
}

thead td {
  width: 84px;
}

tbody tr {
  border-top: 1px solid var(--border);
}

tbody th {
  font-weight: 400;
  white-space: nowrap;
}

.best {
  background: color-mix(in srgb, var(--success) 7%, transparent);
}

.cell {
  gap: 2px 8px;
}
</style>

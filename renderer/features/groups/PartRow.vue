<script setup lang="ts">
import type { Member } from '@shared/domain/group-standing';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import LineCounts from '../changes/LineCounts.vue';
import CheckFigure from './CheckFigure.vue';
import FindingFigure from './FindingFigure.vue';
import FormerTries from './FormerTries.vue';
import MemberBadge from './MemberBadge.vue';
import MemberButtons from './MemberButtons.vue';

defineProps<{ member: Member }>();
</script>

<template>
  <li class="row part" :aria-label="t('groups.team.name', { number: member.number })">
    <span class="muted fixed number">{{ member.number }}</span>
    <div class="stack tight grow">
      <p class="truncate medium">
        <RouterLink v-if="member.task" class="link" :to="`/tasks/${member.task.id}`">{{ member.title }}</RouterLink>
        <template v-else>{{ member.title }}</template>
      </p>
      <div class="row wrap small notes">
        <span v-if="member.after.length > 0" class="muted">
          {{ t('groups.after', { parts: member.after.map(({ part }) => part).join(', ') }) }}
        </span>
        <template v-if="member.figures?.files">
          <CheckFigure :figures="member.figures" />
          <FindingFigure :findings="member.figures.findings" />
          <span class="muted">{{ t('common.files', { count: member.figures.files }) }}</span>
          <LineCounts :additions="member.figures.additions" :deletions="member.figures.deletions" />
        </template>
        <span v-else-if="member.state === 'done'" class="toned" data-tone="warning">{{ t('groups.noChange') }}</span>
        <span v-if="member.outdated" class="toned" data-tone="warning">{{ t('groups.outdated') }}</span>
        <FormerTries :task-ids="member.formerTaskIds" />
      </div>
    </div>
    <MemberButtons :member />
    <MemberBadge :member />
  </li>
</template>

<style scoped>
.part {
  min-height: 54px;
  padding: 8px 14px;
}

.number {
  width: 18px;
  font-variant-numeric: tabular-nums;
}

.notes {
  gap: 0 12px;

  &:empty {
    display: none;
  }
}
</style>

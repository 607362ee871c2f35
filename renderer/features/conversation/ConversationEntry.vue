<script setup lang="ts">
import { settingOfLimit } from '@shared/domain/limits';
import type { Attachment } from '@shared/domain/modes';
import type { Task } from '@shared/domain/task';
import {
  CircleCheck,
  CirclePause,
  CirclePlay,
  CircleSlash,
  FileDiff,
  GitBranch,
  ListChecks,
  PackageCheck,
  RotateCw,
  ScanSearch,
  Trash,
  Undo2,
  Wrench,
} from '@lucide/vue';
import { RouterLink, useRouter } from 'vue-router';
import { t } from '../../locales';
import { translateNotice } from '../../locales/received';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiCard from '../../ui/UiCard.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import CommitLine from '../branches/CommitLine.vue';
import ReviewFindings from '../changes/ReviewFindings.vue';
import HistoryLine from '../history/HistoryLine.vue';
import InterruptedCard from '../history/InterruptedCard.vue';
import LandedLine from '../landing/LandedLine.vue';
import CitationList from '../modes/CitationList.vue';
import TaskInputs from '../modes/TaskInputs.vue';
import TaskError from '../tasks/TaskError.vue';
import ApprovalCard from './ApprovalCard.vue';
import type { Entry, EntryOf } from './entries';
import EngineLine from './EngineLine.vue';
import LinkedText from './LinkedText.vue';
import MilestoneLine from './MilestoneLine.vue';
import PlanCard from './PlanCard.vue';
import QuestionsCard from './QuestionsCard.vue';
import ResumeButton from './ResumeButton.vue';
import RunRow from './RunRow.vue';
import SentAlong from './SentAlong.vue';
import ToolRow from './ToolRow.vue';

/** `isLatestStop` marks the error or limit that the task would go on from. */
const { attachments = [] } = defineProps<{
  task: Task;
  entry: Entry;
  attachments?: Attachment[];
  isLatestStop: boolean;
  isSetAside: boolean;
}>();
const router = useRouter();
const milestoneIcons = {
  paused: CirclePause,
  resumed: CirclePlay,
  cancelled: CircleSlash,
  ready: FileDiff,
  discarded: Trash,
  recheck: RotateCw,
};

/** Notices that have a particular cause carry it in their message. The others are worded here, with the next step. */
function explain({ notice, message }: EntryOf<'notice'>): string {
  const isGeneral = notice === 'checksNotTrusted' || notice === 'repairsExhausted' || notice === 'reviewMissing';
  return isGeneral ? t(`noticeHints.${notice}`) : translateNotice(notice, message);
}
</script>

<template>
  <div v-if="entry.kind === 'user'" class="request" :class="{ queued: task.queuedMessages.includes(entry.sequence) }">
    <p v-if="entry.about" class="muted small verbatim">
      {{ t('conversation.about') }} <code><LinkedText :text="entry.about" is-path /></code>
    </p>
    <p v-if="entry.continues" class="muted small">
      {{ t('milestones.continues') }} ·
      <RouterLink :to="`/tasks/${entry.continues}`">{{ t('milestones.openEarlier') }}</RouterLink>
    </p>
    <p class="verbatim"><LinkedText :text="entry.text" /></p>
    <TaskInputs v-if="entry.sequence === 1" :task />
    <SentAlong :task-id="task.id" :attachments />
  </div>
  <UiMarkdown v-else-if="entry.kind === 'assistant'" :text="entry.text" />
  <CitationList v-else-if="entry.kind === 'citations'" :citations="entry.citations" :sent-back="entry.sentBack" />
  <ToolRow v-else-if="entry.kind === 'tool'" :task :entry />
  <QuestionsCard v-else-if="entry.kind === 'questions'" :task :entry />
  <PlanCard v-else-if="entry.kind === 'plan'" :task :entry />
  <ApprovalCard v-else-if="entry.kind === 'approval'" :task :entry />

  <UiCard
    v-else-if="entry.kind === 'checks' || entry.kind === 'setup'"
    :icon="entry.kind === 'setup' ? PackageCheck : ListChecks"
    :title="t(entry.kind === 'setup' ? 'checks.setup' : 'checks.title')"
  >
    <div class="runs"><RunRow v-for="run in entry.runs" :key="run.runId" :task :run /></div>
  </UiCard>

  <UiCard v-else-if="entry.kind === 'review'" :icon="ScanSearch" :title="t('review.title')">
    <template #status>
      <UiBadge :tone="entry.review.findings.length ? 'warning' : 'success'">
        {{ t('review.findings', { count: entry.review.findings.length }) }}
      </UiBadge>
    </template>
    <ReviewFindings :task :review="entry.review" />
  </UiCard>

  <UiCallout v-else-if="entry.kind === 'limit'" tone="warning">
    <strong>{{ t(`limits.${entry.limit}.title`, { value: entry.value }) }}</strong>
    <p class="muted">{{ t(`limits.${entry.limit}.hint`) }}</p>
    <template v-if="isLatestStop" #actions>
      <ResumeButton :task />
      <UiButton
        v-if="settingOfLimit[entry.limit]"
        @click="router.push({ path: '/settings', query: { setting: settingOfLimit[entry.limit] } })"
        >{{ t('limits.raise') }}</UiButton
      >
    </template>
  </UiCallout>

  <InterruptedCard
    v-else-if="entry.kind === 'error' && isLatestStop && task.status === 'interrupted'"
    :task
    :error="entry.error"
  />
  <TaskError v-else-if="entry.kind === 'error'" :error="entry.error" :project-id="task.projectId">
    <ResumeButton v-if="isLatestStop" :task />
  </TaskError>

  <UiCallout v-else-if="entry.kind === 'notice'">
    <p class="medium">{{ t(`notices.${entry.notice}`) }}</p>
    <p class="muted small verbatim">{{ explain(entry) }}</p>
  </UiCallout>

  <MilestoneLine v-else-if="entry.kind === 'repair'" :icon="Wrench" tone="warning">
    {{ t('milestones.repair', { attempt: entry.attempt, of: entry.of }) }}
  </MilestoneLine>
  <MilestoneLine v-else-if="entry.kind === 'worktree'" :icon="GitBranch" :title="entry.worktree">
    {{ t('milestones.worktree', { branch: entry.branch }) }}
  </MilestoneLine>
  <MilestoneLine
    v-else-if="entry.kind === 'written'"
    :icon="entry.by === 'apply' ? CircleCheck : Undo2"
    :tone="entry.by === 'apply' ? 'success' : 'neutral'"
  >
    {{ t(`milestones.${entry.by}`, { count: entry.count }) }}
  </MilestoneLine>
  <MilestoneLine v-else-if="entry.kind === 'milestone'" :icon="milestoneIcons[entry.milestone]">{{
    t(`milestones.${entry.milestone}`)
  }}</MilestoneLine>
  <EngineLine v-else-if="entry.kind === 'engine'" :event="entry.event" />
  <CommitLine v-else-if="entry.kind === 'committed'" :event="entry.event" />
  <LandedLine v-else-if="entry.kind === 'landed'" :project-id="task.projectId" :entry />
  <HistoryLine v-else :task :entry :is-set-aside />
</template>

<style scoped>
.request {
  width: fit-content;
  max-width: 88%;
  margin-left: auto;
  padding: 8px 12px;
  border-radius: var(--radius-lg);
  background: var(--selected);
}

.queued {
  background: none;
  outline: 1px dashed var(--border-strong);
  outline-offset: -1px;
}

.runs {
  margin-block: -4px;
}
</style>

<script setup lang="ts">
import type { Attachment } from '@shared/domain/modes';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ArrowDown, Clock, EyeOff } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiFollow from '../../ui/UiFollow.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { setAsideEntries } from '../history/set-aside';
import ConversationEntry from './ConversationEntry.vue';
import type { Entry } from './entries';
import MessageComposer from './MessageComposer.vue';
import SentAlong from './SentAlong.vue';
import type { Timeline } from './timeline';

/** Entries drawn at first, and added by "Show earlier": more than most tasks have. */
const PAGE_ENTRIES = 150;
/** A whole page at once would hold the window up, so it is drawn from its end, this many entries a frame. */
const FRAME_ENTRIES = 15;
/** Reasoning is a sign of life rather than something to read back, so only its end is shown. */
const REASONING_TAIL_CHARACTERS = 400;
/** In the place of a sequence, for the reply that has no event yet. */
const STREAMED = 0;
const repliedTo = new Set<Entry['kind']>(['user', 'plan', 'questions', 'approval']);

const { task, timeline } = defineProps<{ task: Task; timeline: Timeline }>();
const scroller = useTemplateRef('scroller');
const following = ref(true);
const allEntries = computed(() => timeline.conversation.value.entries);
const setAside = computed(() => setAsideEntries(allEntries.value));
// The other checkpoints are reached through the "Undo" of what they were saved for.
const entries = computed(() =>
  allEntries.value.filter((entry) => entry.kind !== 'checkpoint' || entry.checkpoint.reason === 'turn'),
);
const stream = computed(() => timeline.conversation.value.stream);
const percent = computed(() => Math.min(100, Math.floor((100 * timeline.arrived.value) / task.sequence)));

const hiddenCount = ref(0);
/** The first entry that is drawn so far. It moves up to `hiddenCount`. */
const firstDrawn = ref(0);
watch(
  () => entries.value.length,
  (length, before) => {
    if (!following.value) return;
    hiddenCount.value = Math.max(0, length - PAGE_ENTRIES);
    firstDrawn.value = Math.max(hiddenCount.value, before ? firstDrawn.value : length - FRAME_ENTRIES);
  },
  { immediate: true },
);
watchEffect((onCleanup) => {
  if (firstDrawn.value <= hiddenCount.value) return;
  const frame = requestAnimationFrame(
    () => (firstDrawn.value = Math.max(hiddenCount.value, firstDrawn.value - FRAME_ENTRIES)),
  );
  onCleanup(() => cancelAnimationFrame(frame));
});
const countReplies = (some: Entry[]): number => some.filter(({ kind }) => kind === 'assistant').length;
// Replies are keyed by their count, so that a streamed one becomes the stored one without being drawn again.
const stored = computed(() => {
  let replies = countReplies(entries.value.slice(0, firstDrawn.value));
  let isExplained = false;
  return entries.value.slice(firstDrawn.value).map((entry) => {
    const isSetAside = setAside.value.has(entry);
    // A rewind that was undone was never the model's to forget, so alone it needs no note.
    const opensAside = isSetAside && !isExplained && entry.kind !== 'rewound';
    isExplained = isSetAside && (isExplained || opensAside);
    return { key: entry.kind === 'assistant' ? `reply-${replies++}` : entry.sequence, entry, isSetAside, opensAside };
  });
});
const nextReplyKey = computed(() => `reply-${countReplies(entries.value)}`);
const shown = computed(() => {
  if (!stream.value) return stored.value;
  const entry: Entry = { kind: 'assistant', role: stream.value.role, text: stream.value.text, sequence: STREAMED };
  return [...stored.value, { key: nextReplyKey.value, entry, isSetAside: false, opensAside: false }];
});
const latestStop = computed(() =>
  entries.value.findLast(
    (entry) =>
      entry.kind === 'error' || entry.kind === 'limit' || (entry.kind === 'milestone' && entry.milestone === 'resumed'),
  ),
);

/** By the message that they came with or, where that was an answer or a refusal, by the card that it went to. */
const sentAlong = computed(() =>
  Map.groupBy(
    task.attachments,
    ({ sequence = 1 }) =>
      entries.value.findLast((entry) => entry.sequence <= sequence && repliedTo.has(entry.kind))?.sequence,
  ),
);
const attachmentsOf = ({ sequence }: Entry): Attachment[] => sentAlong.value.get(sequence) ?? [];

/** The task changes with every event, and the entries that make up most of a conversation show nothing of it. */
function showsTask(entry: Entry): boolean {
  return entry.kind !== 'assistant' && !(entry.kind === 'tool' && entry.runs.length === 0);
}

// A decision sets the task going again, and the user wants to see it go.
watch(
  () => task.waitingFor === null,
  (isDecided) => isDecided && scroller.value?.scrollToEnd(),
);
</script>

<template>
  <UiResource :of="timeline.history" :loading-label="t('conversation.loading', { percent })">
    <UiFollow
      ref="scroller"
      v-model:following="following"
      role="log"
      aria-live="off"
      :aria-label="t('conversation.label')"
    >
      <div class="column entries">
        <UiCallout v-if="task.model.scripted" tone="accent">{{ t('demo.taskNote') }}</UiCallout>
        <UiButton v-if="hiddenCount > 0" @click="hiddenCount = Math.max(0, hiddenCount - PAGE_ENTRIES)">
          {{ t('conversation.earlier', { count: hiddenCount }) }}
        </UiButton>
        <div
          v-for="{ key, entry, isSetAside, opensAside } in shown"
          :key="key"
          v-memo="[entry, showsTask(entry) && task, entry === latestStop, isSetAside, opensAside]"
          :data-kind="entry.sequence === STREAMED ? 'streamed' : entry.kind"
          :data-set-aside="isSetAside || undefined"
        >
          <p v-if="opensAside" class="row small medium aside-note"><EyeOff />{{ t('history.setAside') }}</p>
          <p v-if="entry.sequence === STREAMED && stream?.reasoning" class="muted small quote verbatim reasoning">
            {{ stream.reasoning.slice(-REASONING_TAIL_CHARACTERS).trim() }}
          </p>
          <div class="entry">
            <UiBoundary
              ><ConversationEntry
                :task
                :entry
                :attachments="attachmentsOf(entry)"
                :is-latest-stop="entry === latestStop"
                :is-set-aside
            /></UiBoundary>
            <SentAlong v-if="entry.kind !== 'user'" :task-id="task.id" :attachments="attachmentsOf(entry)" />
          </div>
        </div>
        <p v-if="isRunning(task.status)" class="row muted"><UiSpinner />{{ t(`statuses.${task.status}`) }}…</p>
      </div>
    </UiFollow>
    <div class="column foot">
      <UiButton
        v-if="!following"
        class="to-end"
        :icon="ArrowDown"
        :label="t('conversation.toEnd')"
        @click="scroller?.scrollToEnd()"
      />
      <p v-if="task.queuedMessages.length" class="row muted small waiting" role="status">
        <Clock />{{ t('references.queued', { count: task.queuedMessages.length }) }}
      </p>
      <MessageComposer :task @sent="scroller?.scrollToEnd()" />
    </div>
  </UiResource>
</template>

<style scoped>
.column {
  width: 100%;
  max-width: calc(var(--reading-width) + 40px);
  margin-inline: auto;
  padding-inline: 20px;
}

.entries {
  display: flex;
  flex-direction: column;
  gap: 12px;
  padding-block: 16px 10px;
}

[data-kind='tool'] {
  margin-block: -4px;
}

[data-kind='tool'] + [data-kind='tool'] {
  margin-top: -8px;
}

[data-set-aside] {
  position: relative;
  padding-left: 16px;
}

/* It reaches over the gaps, so that neighbours share one line. */
[data-set-aside]::before {
  position: absolute;
  inset: -6px auto -6px 2px;
  border-left: 2px solid var(--border-strong);
  content: '';
}

[data-set-aside] > .entry:not(:hover, :focus-within) {
  filter: grayscale(1);
  opacity: 0.7;
}

.aside-note,
.reasoning {
  margin-bottom: 10px;
}

.foot {
  position: relative;
}

.foot:has(form) {
  padding-block: 8px 14px;
}

.waiting {
  gap: 6px;
  padding: 0 2px 6px;
}

.to-end,
.to-end:enabled:hover {
  position: absolute;
  bottom: calc(100% + 10px);
  right: 30px;
  border-radius: 50%;
  background: var(--raised);
}
</style>

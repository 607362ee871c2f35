<script setup lang="ts">
import { gistOf, tokensOf } from '@shared/domain/timeline-facts';
import { isOpen, type TimelineRow } from '@shared/domain/timeline-rows';
import { endOf, type WorkClock } from '@shared/domain/timeline-totals';
import { Ban, Check, ChevronRight, CircleSlash, CircleX, Clock } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatClock, formatCount, formatDuration } from '../../locales/format';
import UiSpinner from '../../ui/UiSpinner.vue';
import { titleOf, toneOfKind, translateOwn } from './wording';

/** More than a row can show at any width. */
const ROW_CHARACTERS = 300;

const { row, clock } = defineProps<{ row: TimelineRow; clock: WorkClock; mostTokens: number }>();
const marks = {
  running: [UiSpinner, 'accent'],
  waiting: [Clock, 'accent'],
  done: [Check, 'neutral'],
  failed: [CircleX, 'danger'],
  rejected: [Ban, 'warning'],
  stopped: [CircleSlash, 'neutral'],
} as const;

const time = computed(() => new Date(row.startMs).toISOString());
const clockTime = computed(() => formatClock(time.value));
const durationMs = computed(() => (isOpen(row) ? endOf(row, clock.nowMs) - row.startMs : row.durationMs));
const span = computed(() => {
  const share = (timeMs: number): number => (clock.at(timeMs) / (clock.workingMs || 1)) * 100;
  const from = share(row.startMs);
  return { left: `min(${from}%, 100% - 2px)`, width: `${share(endOf(row, clock.nowMs)) - from}%` };
});
</script>

<template>
  <button class="row item small summary">
    <ChevronRight class="muted chevron" />
    <time class="muted fixed figure time" :datetime="time">{{ clockTime }}</time>
    <span class="muted fixed truncate kind">{{ t(`timeline.kinds.${row.kind}`) }}</span>
    <span
      class="row fixed toned"
      role="img"
      :data-tone="marks[row.status][1]"
      :aria-label="t(`timeline.statuses.${row.status}`)"
      :title="t(`timeline.statuses.${row.status}`)"
    >
      <component :is="marks[row.status][0]" />
    </span>
    <span class="truncate grow">
      <span :class="{ medium: row.kind === 'status' }">{{ titleOf(row) }}</span>
      {{ ' ' }}
      <span class="muted gist" :class="{ code: row.kind === 'command' }">{{
        translateOwn(row.event, gistOf(row)).slice(0, ROW_CHARACTERS)
      }}</span>
    </span>
    <span v-if="tokensOf(row) > 0" class="muted fixed figure tokens">
      {{ t('timeline.tokenCount', { amount: formatCount(tokensOf(row)) }) }}
      <span class="weight" :style="{ width: `${(tokensOf(row) / mostTokens) * 100}%` }" />
    </span>
    <span class="muted fixed figure duration">{{ durationMs === null ? '' : formatDuration(durationMs) }}</span>
    <span class="fixed track" :data-tone="row.status === 'failed' ? 'danger' : toneOfKind(row.kind)">
      <span class="span" :class="row.kind" :style="span" />
    </span>
  </button>
</template>

<style scoped>
.summary {
  height: 24px;
  padding-left: 4px;
}

.lucide {
  width: 13px;
  height: 13px;
}

[aria-expanded='true'] > .chevron {
  rotate: 90deg;
}

.figure {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

.kind {
  width: 62px;
}

.gist {
  margin-left: 4px;
}

.tokens {
  position: relative;
  width: 104px;
  padding-right: 4px;
}

.weight {
  position: absolute;
  inset: 0 0 0 auto;
  border-radius: var(--radius-sm);
  background: color-mix(in srgb, var(--accent) 11%, transparent);
}

.duration {
  width: 64px;
}

.track {
  position: relative;
  align-self: stretch;
  width: 26%;
  border-inline: 1px solid var(--border);
}

.span {
  position: absolute;
  top: 8px;
  min-width: 2px;
  height: 8px;
  border-radius: 2px;
  background: var(--tint);
}

.span:not(.model, .tool, .command) {
  opacity: 0.45;
}

@container (width < 620px) {
  .kind {
    display: none;
  }
}
</style>

<script setup lang="ts">
import { type TimelineTotals, timeShares } from '@shared/domain/timeline-totals';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount, formatDollars, formatDuration } from '../../locales/format';
import { shareTones } from './wording';

const { totals } = defineProps<{ totals: TimelineTotals }>();
const percent = (part: number, whole: number): string => `${(part / (whole || 1)) * 100}%`;
const tokens = computed(() =>
  totals.tokens.map((share) => ({ ...share, all: share.inputTokens + share.outputTokens })),
);
const allTokens = computed(() => tokens.value.reduce((sum, { all }) => sum + all, 0));
const costUsd = computed(() => totals.tokens.reduce((sum, share) => sum + share.costUsd, 0));
</script>

<template>
  <section class="scroll stack small totals" tabindex="0" :aria-label="t('timeline.totals')">
    <div class="stack tight">
      <h3 class="row">
        <span class="grow">{{ t('timeline.worked') }}</span> {{ formatDuration(totals.workingMs) }}
      </h3>
      <p v-for="share in timeShares" :key="share" class="share" :data-tone="shareTones[share]">
        <span class="truncate">{{ t(`timeline.shares.${share}`) }}</span>
        <span><span class="meter" :style="{ width: percent(totals.time[share], totals.workingMs) }" /></span>
        <span class="muted">{{ formatDuration(totals.time[share]) }}</span>
      </p>
      <p v-if="totals.waitingMs > 0" class="row muted" :title="t('timeline.waitedHint')">
        <span class="grow">{{ t('timeline.waited') }}</span> {{ formatDuration(totals.waitingMs) }}
      </p>
    </div>
    <div v-if="tokens.length > 0" class="stack tight">
      <h3 class="row">
        <span class="grow">{{ t('timeline.tokens') }}</span>
        <span v-if="costUsd > 0" class="muted">{{ formatDollars(costUsd) }}</span>
        {{ formatCount(allTokens) }}
      </h3>
      <p
        v-for="{ purpose, inputTokens, outputTokens, all } in tokens"
        :key="purpose"
        class="share"
        data-tone="accent"
        :title="t('timeline.inAndOut', { input: formatCount(inputTokens), output: formatCount(outputTokens) })"
      >
        <span class="truncate">{{ t(`purposes.${purpose}`) }}</span>
        <span><span class="meter" :style="{ width: percent(all, allTokens) }" /></span>
        <span class="muted">{{ formatCount(all) }}</span>
      </p>
    </div>
  </section>
</template>

<style scoped>
.totals {
  flex: 0 0 240px;
  padding: 6px 12px 10px;
  border-left: 1px solid var(--border);
  font-variant-numeric: tabular-nums;
}

.share {
  display: grid;
  grid-template-columns: 70px 1fr 72px;
  align-items: center;
  gap: 6px;
}

.share > :last-child {
  text-align: end;
  white-space: nowrap;
}

.meter {
  display: block;
  min-width: 1px;
  height: 6px;
  border-radius: 2px;
  background: var(--tint);
}
</style>

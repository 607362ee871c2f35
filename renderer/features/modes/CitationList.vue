<script setup lang="ts">
import type { Citation } from '@shared/domain/modes';
import { describePlace } from '@shared/domain/report-rules';
import { CircleCheck, CircleX } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { useFinder } from '../search/store';

const { citations, sentBack } = defineProps<{ citations: Citation[]; sentBack: boolean }>();
const finder = useFinder();
const shown = computed(() => citations.filter(({ verified }) => !sentBack || !verified));
const verifiedCount = computed(() => citations.filter(({ verified }) => verified).length);
</script>

<template>
  <section class="stack tight" :aria-label="t('citations.title')">
    <p class="muted small" :title="t('citations.hint')">
      {{
        sentBack ? t('citations.sentBack') : t('citations.count', { verified: verifiedCount, all: citations.length })
      }}
    </p>
    <ul class="stack tight small">
      <li v-for="citation in shown" :key="describePlace(citation)" class="row">
        <template v-if="citation.problem">
          <CircleX class="toned" data-tone="danger" />
          <code class="truncate place">{{ describePlace(citation) }}</code>
          <span class="muted">{{ t(`report.citationProblems.${citation.problem}`) }}</span>
        </template>
        <template v-else>
          <CircleCheck class="toned" data-tone="success" role="img" :aria-label="t('report.verified')" />
          <button class="link code truncate place" @click="finder.open(citation)">{{ describePlace(citation) }}</button>
          <code class="muted truncate grow">{{ citation.excerpt }}</code>
        </template>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.place {
  flex: none;
  max-width: 60%;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import ProgressIcon from '../conversation/ProgressIcon.vue';
import { describeCounts, stateOf } from './counts';
import DiagnosticList from './DiagnosticList.vue';

defineProps<{ task: Task }>();
</script>

<template>
  <section v-for="check in task.checks" :key="check.command" class="stack tight" :aria-label="check.command">
    <div class="row wrap">
      <ProgressIcon :progress="stateOf(check)" />
      <code class="truncate" :title="check.command">{{ check.command }}</code>
      <span class="muted small">{{ describeCounts(check) || t(`progress.${stateOf(check)}`) }}</span>
    </div>
    <p v-if="check.stale" class="muted small note">{{ t('checks.staleHint') }}</p>
    <p v-if="check.part" class="muted small note">
      {{ t('problems.part') }} <code>{{ check.part }}</code>
    </p>
    <DiagnosticList v-if="check.errors + check.warnings > 0" :task :check />
  </section>
  <p v-if="task.failuresOf" class="muted small">{{ t('assetWords.failuresOnly') }}</p>
</template>

<style scoped>
.note {
  padding-left: 24px;
}
</style>

<script setup lang="ts">
import type { CheckResult, Diagnostic } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { MessageCircleQuestionMark, Wrench } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import UiButton from '../../ui/UiButton.vue';
import ProgressIcon from '../conversation/ProgressIcon.vue';
import CommandOutput from '../panel/CommandOutput.vue';
import type { CheckActions } from './actions';
import { describeCounts, stateOf } from './counts';
import DiagnosticList from './DiagnosticList.vue';

defineProps<{ task: Task; check: CheckResult; actions: CheckActions; keep?: (diagnostic: Diagnostic) => boolean }>();
const showsOutput = ref(false);
</script>

<template>
  <section class="stack tight" :aria-label="check.command">
    <div class="row">
      <ProgressIcon :progress="stateOf(check)" role="img" :aria-label="t(`progress.${stateOf(check)}`)" />
      <code class="truncate" :title="check.command">{{ check.command }}</code>
      <span class="muted small fixed">
        {{ describeCounts(check) || t(`progress.${stateOf(check)}`) }} · {{ formatDuration(check.durationMs) }}
      </span>
      <button class="link small fixed" :aria-expanded="showsOutput" @click="showsOutput = !showsOutput">
        {{ t(showsOutput ? 'testRuns.hideOutput' : 'checks.alone.output') }}
      </button>
    </div>
    <p v-if="check.stale" class="muted small note">{{ t('checks.staleHint') }}</p>
    <p v-if="check.part" class="muted small truncate note" :title="check.part">
      {{ t('problems.part') }} <code>{{ check.part }}</code>
    </p>
    <div v-if="showsOutput" class="stack output">
      <CommandOutput :key="check.runId" :task-id="task.id" :run="{ ...check, progress: 'stopped' }" />
    </div>
    <DiagnosticList v-if="check.errors + check.warnings > 0" :task :check :keep to-code>
      <template v-if="actions.offered.value.ask" #actions="{ diagnostic }">
        <UiButton
          variant="quiet"
          :icon="MessageCircleQuestionMark"
          :label="t('testRuns.explainOne')"
          :disabled="actions.action.busy"
          @click="actions.explain([{ check, diagnostic }])"
        />
        <UiButton
          variant="quiet"
          :icon="Wrench"
          :label="t('testRuns.fixOne')"
          :disabled="actions.action.busy"
          needs="edit"
          @click="actions.fix([{ check, diagnostic }])"
        />
      </template>
    </DiagnosticList>
  </section>
</template>

<style scoped>
.note {
  padding-left: 24px;
}

.output {
  max-height: 260px;
  margin: 2px 0 4px 24px;
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
  background: var(--surface);
}
</style>

<script setup lang="ts">
import { holdsAtGate } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ArrowDownToLine, Check, Redo2, Undo2 } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import CommitStanding from '../branches/CommitStanding.vue';
import WaysOutMenu from '../branches/WaysOutMenu.vue';
import GateConditions from '../checks/GateConditions.vue';
import { useSecrets } from '../code/secrets';
import UnsavedDrafts from '../code/UnsavedDrafts.vue';
import ConflictDialog from '../conflicts/ConflictDialog.vue';
import { useDrafts } from '../conflicts/drafts';
import { type Outcome, useOutcome } from '../history/outcome';
import RollbackDialog from '../history/RollbackDialog.vue';
import VerdictLine from '../history/VerdictLine.vue';
import TaskError from '../tasks/TaskError.vue';
import { useChangeCommands } from './change-commands';

const { task } = defineProps<{ task: Task }>();
const outcome = useOutcome();
const secrets = useSecrets();
const drafts = useDrafts(
  () => task,
  (path) => secrets.isSensitive(task.projectId, path),
);
/** The edits of a task that works in place are in the user's files already. */
const undoKind = computed(() => (task.applied || task.inPlace ? 'rollback' : 'discard'));
const applyLabel = computed(() => {
  if (task.inPlace) return t('inPlace.keep');
  return t(outcome.accepted === 'part' ? 'outcome.applyPart' : 'actions.apply');
});
const hasOwnChange = computed(() => task.changes.length > 0 && task.mode !== 'review');
const hasWaysOut = computed(() => hasOwnChange.value && !isRunning(task.status) && outcome.accepted !== 'nothing');
const isDoing = (deed: Outcome['deed']): boolean => outcome.action.busy && outcome.deed === deed;

useChangeCommands(
  () => task,
  () => ({ apply: applyLabel.value, undo: undoKind.value }),
);
</script>

<template>
  <footer
    v-if="hasOwnChange || task.actions.includes('apply') || task.actions.includes('rollback')"
    class="stack actions"
  >
    <UiCallout v-if="outcome.conflicts.length > 0" tone="warning" role="alert">
      <div class="row">
        <div class="grow">
          <p class="medium">{{ t('conflicts.title', { count: outcome.conflicts.length }) }}</p>
          <p class="muted code truncate">{{ outcome.conflicts.join(', ') }}</p>
        </div>
        <UiButton @click="outcome.dialog = 'conflicts'">{{ t('conflicts.open') }}</UiButton>
      </div>
    </UiCallout>
    <TaskError v-else-if="outcome.refusal" :error="outcome.refusal" :project-id="task.projectId" />
    <UnsavedDrafts :project-id="task.projectId" :task-ids="[task.id]" />
    <CommitStanding v-if="task.commit" :task :commit="task.commit" />
    <div class="row wrap end">
      <p v-if="outcome.accepted === 'nothing' && task.actions.includes('choose')" class="muted nothing">
        {{ t('outcome.nothingAccepted') }}
      </p>
      <VerdictLine v-else-if="hasOwnChange" :task />
      <div class="row wrap end">
        <UiButton
          v-if="task.actions.includes('update')"
          variant="quiet"
          :icon="ArrowDownToLine"
          :aria-label="t('outcome.update')"
          :title="t('outcome.updateHint')"
          :busy="isDoing('update')"
          @click="outcome.perform('update')"
        >
          <span class="roomy">{{ t('outcome.update') }}</span>
          <span class="cramped">{{ t('outcome.updateShort') }}</span>
        </UiButton>
        <UiButton
          v-if="task.actions.includes('rollback')"
          :icon="undoKind === 'rollback' ? Undo2 : undefined"
          :disabled="outcome.action.busy"
          :busy="isDoing('rollback')"
          @click="outcome.dialog = undoKind"
        >
          {{ t(`actions.${undoKind}`) }}
        </UiButton>
        <UiButton
          v-if="task.actions.includes('reapply')"
          :icon="Redo2"
          :busy="isDoing('reapply')"
          @click="outcome.perform('reapply')"
        >
          {{ t('outcome.reapply') }}
        </UiButton>
        <UiButton
          v-if="outcome.canApply"
          :variant="
            task.verdict === 'failed' || holdsAtGate(task) || task.status === 'interrupted' ? 'plain' : 'primary'
          "
          :icon="Check"
          :busy="isDoing('apply')"
          @click="outcome.offerApply"
        >
          {{ applyLabel }}
        </UiButton>
        <WaysOutMenu v-if="hasWaysOut" :task />
      </div>
    </div>

    <UiConfirm
      v-if="outcome.dialog === 'apply' && task.gate && holdsAtGate(task)"
      :title="t('gate.fails')"
      :description="t('gate.overrideHint')"
      :confirm-label="t('gate.overrideAndApply')"
      @confirm="outcome.overrideAndApply"
      @close="outcome.dialog = null"
    >
      <GateConditions :task :gate="task.gate" readonly />
      <p v-if="task.verdict !== 'passed'" class="muted">{{ t(`verdicts.${task.verdict}.warning`) }}</p>
    </UiConfirm>
    <UiConfirm
      v-else-if="outcome.dialog === 'apply' && task.verdict !== 'passed'"
      :title="t(`verdicts.${task.verdict}.label`)"
      :description="t(`verdicts.${task.verdict}.warning`)"
      :confirm-label="t('actions.applyAnyway')"
      @confirm="outcome.perform('apply')"
      @close="outcome.dialog = null"
    />
    <UiConfirm
      v-else-if="outcome.dialog === 'discard'"
      :title="t('actions.discardTitle')"
      :description="
        task.commit ? t('commit.discardEffect', { branch: task.commit.branch }) : t('actions.discardEffect')
      "
      :confirm-label="t('actions.discard')"
      @confirm="outcome.perform('rollback')"
      @close="outcome.dialog = null"
    />
    <RollbackDialog
      v-else-if="outcome.dialog === 'rollback'"
      :task
      @confirm="outcome.perform('rollback')"
      @close="outcome.dialog = null"
    />
    <ConflictDialog
      v-else-if="outcome.dialog === 'conflicts'"
      v-model:drafts="drafts"
      :task
      :conflicts="outcome.conflicts"
      @close="outcome.dialog = null"
    />
  </footer>
</template>

<style scoped>
.actions {
  container-type: inline-size;
  flex: none;
  padding: 10px 12px 10px 16px;
  border-top: 1px solid var(--border);
}

.end {
  justify-content: flex-end;
}

.nothing {
  flex: auto;
}

.cramped {
  display: none;
}

@container (width < 460px) {
  .roomy {
    display: none;
  }

  .cramped {
    display: inline;
  }
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import type { ErrorData } from '@shared/errors';
import { Unplug } from '@lucide/vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiCard from '../../ui/UiCard.vue';
import { useChangeView } from '../changes/store';
import ResumeButton from '../conversation/ResumeButton.vue';
import { useOutcome } from './outcome';

const { task } = defineProps<{ task: Task; error: ErrorData }>();
const outcome = useOutcome();
const view = useChangeView();

function look(): void {
  const [first] = task.changes;
  if (first) view.show({ path: first.path, hunk: first.hunks[0]?.id });
}
</script>

<template>
  <UiCard :icon="Unplug" :title="t('interrupted.title')" waiting>
    <div class="stack tight">
      <p>
        {{
          t(task.inPlace ? 'inPlace.interrupted' : 'interrupted.kept', {
            count: task.mode === 'review' ? 0 : task.changes.length,
          })
        }}
      </p>
      <p class="muted small verbatim">{{ translate(error.message) }}</p>
      <!-- After a plain stop the buttons are the next step; a full disk needs more. -->
      <p v-if="error.code !== 'PROCESS_EXITED'" class="muted small verbatim">{{ translate(error.detail) }}</p>
    </div>
    <div class="row wrap">
      <ResumeButton :task />
      <UiButton v-if="task.changes.length > 0" @click="look">{{ t('interrupted.look') }}</UiButton>
      <UiButton v-if="outcome.canApply" @click="outcome.offerApply">{{
        t(task.inPlace ? 'inPlace.keep' : 'interrupted.apply')
      }}</UiButton>
      <UiButton
        v-if="task.actions.includes('rollback')"
        @click="outcome.dialog = task.inPlace ? 'rollback' : 'discard'"
      >
        {{ t(task.inPlace ? 'actions.rollback' : 'interrupted.discard') }}
      </UiButton>
    </div>
  </UiCard>
</template>

<script setup lang="ts">
import type { Change, Hunk } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import { PencilLine } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import ChoiceButtons from './ChoiceButtons.vue';
import type { Choices } from './choices';
import { useComments } from './comments';
import { firstLineOf } from './hunks';
import { canRewrite, reviewKeys } from './review-keys';

const { task, change, hunk } = defineProps<{
  task: Task;
  change: Change;
  hunk: Hunk;
  choices: Choices;
  rejected: boolean;
  current: boolean;
}>();
const comments = useComments();
const name = computed(() => t('hunk.name', { number: change.hunks.indexOf(hunk) + 1, total: change.hunks.length }));

function askForRewrite(): void {
  comments.begin({ taskId: task.id, path: change.path, line: firstLineOf(hunk), hunk: hunk.id });
}
</script>

<template>
  <div class="row small hunk" role="group" :aria-label="name" :aria-current="current">
    <span class="fixed medium name">{{ name }}</span>
    <span class="muted truncate grow">{{ rejected ? t(`hunk.leftOut.${choices.tense}`) : '' }}</span>
    <UiButton
      v-if="canRewrite(task, change)"
      class="rewrite"
      variant="quiet"
      :icon="PencilLine"
      :aria-keyshortcuts="reviewKeys.rewrite"
      :title="`${t('reviewKeys.commands.rewrite')} (${reviewKeys.rewrite})`"
      @click="askForRewrite"
    >
      {{ t('hunk.rewrite') }}
    </UiButton>
    <ChoiceButtons
      v-if="choices.offered"
      of="Hunk"
      :acceptance="rejected ? 'rejected' : 'accepted'"
      @choose="choices.choose({ change, hunk, accept: $event })"
    />
  </div>
</template>

<style scoped>
.hunk {
  padding: 0 12px 0 16px;
  border-bottom: 1px solid var(--border);
  background: var(--sunken);
  /* At the top of the file this line falls outside, and does not double the one above. */
  box-shadow: 0 -1px var(--border);
}

.name {
  color: var(--text-muted);
}

[aria-current='true'] > .name {
  color: var(--text);
}

.hunk > .rewrite {
  --control-height: 24px;
  gap: 4px;
  padding-inline: 6px;
}

.rewrite :deep(.lucide) {
  width: 13px;
  height: 13px;
}
</style>

<script setup lang="ts">
import type { MessageDraft } from '@shared/domain/git';
import { Check, Sparkles } from '@lucide/vue';
import { computed, shallowRef, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import { forgetStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { keysOf, showKeys } from '../commands/keys';
import { useCommands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import { useConnection } from '../connection/store';
import { shortId, useDesk } from './desk';

const desk = useDesk();
const { projectId, status, job, isWritable, message } = desk;
const [connection, shortcuts, drafting] = [useConnection(), useShortcuts(), useAction()];
const field = useTemplateRef('field');
/** With the text that it took the place of. */
const drafted = shallowRef<(MessageDraft & { replaced: string }) | null>(null);

const staged = computed(() => status.value?.counts.staged ?? 0);
const canDraft = computed(() => isWritable.value && staged.value > 0);
const isReady = computed(
  () =>
    (canDraft.value || (may('edit') && status.value?.operation === 'merge')) &&
    !status.value?.counts.conflicted &&
    !job.value,
);
const canCommit = computed(() => isReady.value && message.value.trim() !== '');

async function draft(): Promise<void> {
  await drafting.run(async () => {
    const made = await connection.broker.call('git.draft', { projectId });
    drafted.value = { ...made, replaced: message.value };
    message.value = made.message;
    field.value?.focus();
  });
}

function undoDraft(): void {
  message.value = drafted.value?.replaced ?? '';
  drafted.value = null;
}

async function commit(): Promise<void> {
  if (!canCommit.value) return;
  const sent = message.value;
  await desk.run(t('git.committing'), async (broker) => {
    const { commit: made, skipped } = await broker.call('git.commit', { projectId, message: sent });
    // Hooks take time, in which the next message may have been begun or the page left.
    if (message.value === sent) {
      message.value = '';
      forgetStored(`git.message.${projectId}`);
    }
    drafted.value = null;
    const notes = skipped.map((step) => t(`git.skipped.${step}`));
    return {
      text: [t('git.committed', { id: shortId(made.id), subject: made.subject }), ...notes].join('\n'),
      isWarning: notes.length > 0,
    };
  });
}

/** Only in the field: as a shortcut of the page, it would also commit from the terminal below. */
function onEnter(event: KeyboardEvent): void {
  if (!event.isComposing && keysOf(event) === 'Mod+Enter') void commit();
}

useCommands(() => [
  canDraft.value && { id: 'git.draft', group: 'Git', title: t('git.draftCommand'), keys: 'Mod+Alt+M', run: draft },
  canCommit.value && { id: 'git.commit', group: 'Git', title: t('git.commit'), keys: 'Mod+Alt+Enter', run: commit },
]);
</script>

<template>
  <form class="stack fixed box" @submit.prevent="commit">
    <div class="composer">
      <textarea
        ref="field"
        v-model="message"
        maxlength="50000"
        :aria-label="t('git.message')"
        :placeholder="t('git.messageHint', { keys: showKeys('Mod+Enter') })"
        @keydown.enter="onEnter"
      />
      <div class="row buttons">
        <UiButton
          variant="quiet"
          :icon="Sparkles"
          :busy="drafting.busy"
          :disabled="!canDraft"
          :title="shortcuts.hint(t('git.draftCommand'), 'git.draft')"
          @click="draft"
          >{{ t('git.draft') }}</UiButton
        >
        <span class="grow truncate muted small count">{{ t('git.stagedCount', { count: staged }) }}</span>
        <UiButton
          type="submit"
          variant="primary"
          :icon="Check"
          :disabled="!canCommit"
          :title="shortcuts.hint(t('git.commit'), 'git.commit')"
          >{{ t('git.commit') }}</UiButton
        >
      </div>
    </div>
    <p v-if="drafted" class="muted small note" role="status">
      {{ t(`git.draftedFrom.${drafted.source}`, { model: drafted.model ?? '' }) }}
      {{ drafted.withheld ? t('git.withheld', { count: drafted.withheld }) : '' }}
      {{ drafted.problem ? t('git.draftProblem', { cause: translate(drafted.problem.message) }) : '' }}
      <button v-if="drafted.replaced.trim()" type="button" class="link" @click="undoDraft">
        {{ t('git.undoDraft') }}
      </button>
    </p>
    <p v-if="status.value?.counts.stagedOutside" class="small toned note" data-tone="warning">
      {{ t('git.stagedOutside', { count: status.value.counts.stagedOutside }) }}
    </p>
    <UiError v-if="drafting.error" :error="drafting.error" />
  </form>
</template>

<style scoped>
.box {
  --gap: 6px;
  padding: 10px 10px 4px;
}

textarea {
  display: block;
  width: 100%;
  min-height: 54px;
  max-height: 170px;
  padding: 8px 10px 2px;
  resize: none;
  field-sizing: content;
  scrollbar-width: thin;
}

.buttons {
  padding: 4px 6px 6px 4px;
}

.count {
  text-align: end;
}

.note {
  padding-inline: 6px;
  overflow-wrap: anywhere;
}
</style>

<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import { useDesk } from './desk';

// Below the lists, so that nothing moves under the pointer as one comes or goes.
const desk = useDesk();
const { projectId, status, job, notice, error, dialog, tab, isWritable } = desk;
const connection = useConnection();

const operation = computed(() => (status.value?.operation === 'bisect' ? null : status.value?.operation));
const conflicts = computed(() => status.value?.counts.conflicted ?? 0);
const canDecide = computed(() => !!operation.value && isWritable.value && !job.value);

const abort = (): void => desk.confirm({ kind: 'abort' });
// Where it fails, the action that it was to stop reports the lost connection.
const stop = (): Promise<unknown> => connection.broker.call('git.cancel', { projectId }).catch(() => {});
const goOn = (): Promise<void> =>
  desk.run(t('git.continuing'), async (broker) =>
    (await broker.call('git.continue', { projectId })).stopped ? null : { text: t('git.finished') },
  );

function showKept(): void {
  tab.value = 'kept';
  notice.value = null;
}

useCommands(() => [
  canDecide.value &&
    conflicts.value === 0 && {
      id: 'git.continue',
      needs: 'command',
      group: 'Git',
      title: t('git.continueCommand'),
      run: goOn,
    },
  canDecide.value && { id: 'git.abort', group: 'Git', title: t('git.abortCommand'), run: abort },
  job.value && { id: 'git.stop', needs: 'edit', group: 'Git', title: t('git.stopCommand'), run: stop },
]);
</script>

<template>
  <div v-if="job || error || notice || operation || !isWritable" class="stack fixed notices">
    <UiCallout v-if="!isWritable">
      <div class="row line">
        <p class="grow">{{ t(may('edit') ? 'git.readOnly' : 'roleLacks.edit') }}</p>
        <UiButton v-if="may('edit')" needs="configure" @click="dialog = { kind: 'trust' }">{{
          t('git.changeTrust')
        }}</UiButton>
      </div>
    </UiCallout>
    <UiCallout v-if="operation && !job" tone="warning">
      <div class="row line">
        <strong class="fixed">{{ t(`git.operation.${operation}`) }}</strong>
        <p class="grow" role="status">
          {{ conflicts ? t('git.resolveFirst', { count: conflicts }) : t('git.readyToContinue') }}
        </p>
        <UiButton :disabled="!canDecide" @click="abort">{{ t('git.abort') }}</UiButton>
        <UiButton variant="primary" :disabled="!canDecide || conflicts > 0" needs="command" @click="goOn">{{
          t('git.continue')
        }}</UiButton>
      </div>
    </UiCallout>
    <div v-if="job" class="row job">
      <UiSpinner /><span class="fixed medium" role="status">{{ job.label }}</span>
      <progress v-if="job.percent !== null" class="fixed" max="100" :value="job.percent" :aria-label="job.label" />
      <code class="grow truncate muted">{{ job.line }}</code>
      <UiButton needs="edit" @click="stop">{{ t('git.stop') }}</UiButton>
    </div>
    <UiError v-if="error" :error>
      <UiButton v-if="error.code === 'PROJECT_NOT_TRUSTED'" needs="configure" @click="dialog = { kind: 'trust' }">{{
        t('git.changeTrust')
      }}</UiButton>
      <UiButton v-if="error.context.reason === 'remoteMoved'" needs="command" @click="desk.fetch()">{{
        t('git.fetchNow')
      }}</UiButton>
      <UiButton v-if="error.context.reason === 'noRemote'" @click="dialog = { kind: 'remote' }">{{
        t('git.remotes.add')
      }}</UiButton>
      <UiButton @click="error = null">{{ t('common.dismiss') }}</UiButton>
    </UiError>
    <UiCallout v-if="notice" :tone="notice.isWarning ? 'warning' : 'success'">
      <div class="row line">
        <p class="grow verbatim" role="status">{{ notice.text }} {{ notice.kept?.length ? t('git.wasKept') : '' }}</p>
        <UiButton v-if="notice.kept?.length" @click="showKept">{{ t('git.showKept') }}</UiButton>
        <UiButton variant="quiet" :icon="X" :label="t('common.dismiss')" @click="notice = null" />
      </div>
    </UiCallout>
  </div>
</template>

<style scoped>
.notices {
  --gap: 6px;
  max-height: 45%;
  padding: 8px 12px;
  overflow: auto;
  border-top: 1px solid var(--border);
}

.line {
  margin-block: -4px;
}

.job {
  padding-inline-start: 4px;
}

progress {
  width: 120px;
}
</style>

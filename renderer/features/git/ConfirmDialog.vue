<script setup lang="ts">
import { isLoss, losesAnything } from '@shared/domain/git-losses';
import type { GuardedAction } from '@shared/domain/git-actions';
import { toErrorData } from '@shared/errors';
import { computed } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useFetched } from '../connection/fetched';
import { nameOf, shortId, useDesk } from './desk';

const { action, hasMoved } = defineProps<{ action: GuardedAction; hasMoved?: boolean }>();
const emit = defineEmits<{ close: [] }>();
const desk = useDesk();
const { projectId, dialog } = desk;

const preview = useFetched((broker) => broker.call('git.preview', { projectId, action }));
const shown = computed(() => (preview.error ? undefined : preview.value));
const loses = computed(() => !!shown.value && losesAnything(shown.value));
const reason = computed(() => preview.error?.context.reason);
const wording = computed(() => (action.kind === 'restore' && shown.value?.name ? 'restoreName' : action.kind));
const words = computed(() => {
  const { name = '', target = '' } = shown.value ?? {};
  return { name, target: nameOf(target) };
});
const lists = computed(() =>
  [
    ...(shown.value?.commits ?? []).map(({ kind, total, commits }) => ({
      kind,
      total,
      rows: commits.map(({ id, subject, author }) => ({ id: shortId(id), text: subject, author })),
    })),
    ...(shown.value?.names ?? []).map(({ kind, total, names }) => ({
      kind,
      total,
      rows: names.map((text) => ({ id: '', text, author: '' })),
    })),
  ].sort((one, other) => Number(isLoss(other.kind)) - Number(isLoss(one.kind))),
);

function goAhead(): void {
  if (!shown.value) return;
  const [asked, { token }, text] = [action, shown.value, t(`git.actions.${wording.value}.done`, words.value)];
  emit('close');
  void desk.run(t(`git.actions.${wording.value}.title`), async (broker) => {
    try {
      const outcome = await broker.call('git.perform', { projectId, action: asked, token });
      if (outcome.stopped) desk.tab.value = 'changes';
      return outcome.stopped ? null : { ...outcome, text };
    } catch (error) {
      if (toErrorData(error).context.reason !== 'moved') throw error;
      dialog.value = { kind: 'confirm', action: asked, hasMoved: true };
      return null;
    }
  });
}

function forceInstead(): void {
  if (action.kind === 'push') desk.confirm({ ...action, kind: 'forcePush' });
}
</script>

<template>
  <UiDialog
    :title="t(`git.actions.${wording}.title`)"
    :description="
      shown
        ? t(`git.actions.${wording}.effect`, words)
        : t(preview.error ? 'git.confirm.impossible' : 'git.confirm.looking')
    "
    :width="600"
    @close="emit('close')"
  >
    <UiCallout v-if="hasMoved" tone="warning" role="alert">{{ t('git.confirm.moved') }}</UiCallout>
    <UiCallout v-if="preview.error && reason === 'nothingToDo'" role="status"
      >{{ translate(preview.error.message) }} {{ translate(preview.error.detail) }}</UiCallout
    >
    <UiError v-else-if="preview.error" :error="preview.error">
      <UiButton v-if="reason === 'behind'" @click="forceInstead">{{ t('git.menu.forcePush.label') }}</UiButton>
      <UiButton v-else-if="reason === 'noRemote'" @click="dialog = { kind: 'remote' }">{{
        t('git.remotes.add')
      }}</UiButton>
      <UiButton v-else-if="preview.error.code === 'PROJECT_NOT_TRUSTED'" @click="dialog = { kind: 'trust' }">{{
        t('git.changeTrust')
      }}</UiButton>
      <UiButton v-else :busy="preview.loading" @click="preview.reload">{{ t('common.retry') }}</UiButton>
    </UiError>
    <UiLoading v-else-if="!shown" />
    <template v-else>
      <p v-for="{ url } in shown.sendsTo" :key="url" class="verbatim">
        {{ t('git.confirm.sendsTo') }} <code class="chip">{{ url }}</code>
      </p>
      <section v-if="shown.formerUrl" class="stack tight">
        <h3 class="small toned" data-tone="danger">{{ t('git.confirm.formerUrl') }}</h3>
        <code class="block">{{ shown.formerUrl }}</code>
      </section>
      <section v-for="{ kind, total, rows } in lists" :key="kind" class="stack tight">
        <h3 class="small" :class="{ toned: isLoss(kind) }" data-tone="danger">
          {{ t(`git.lists.${kind}`) }} · {{ total }}
        </h3>
        <ul class="block rows" :tabindex="rows.length > 5 ? 0 : undefined" :aria-label="t(`git.lists.${kind}`)">
          <li v-for="{ id, text, author } in rows" :key="id + text" class="row" :title="text">
            <code v-if="id" class="fixed muted">{{ id }}</code>
            <span class="grow truncate" :class="{ code: !id }">{{ text }}</span>
            <span v-if="author" class="truncate muted small author">{{ author }}</span>
          </li>
          <li v-if="total > rows.length" class="muted small">
            {{ t('git.confirm.more', { count: total - rows.length }) }}
          </li>
        </ul>
      </section>
      <UiCallout v-if="shown.keeps || !loses" :tone="loses ? 'neutral' : 'success'">
        {{ loses ? '' : t('git.confirm.losesNothing') }} {{ shown.keeps ? t('git.confirm.keeps') : '' }}
      </UiCallout>
    </template>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.goBack') }}</UiButton>
      <UiButton
        v-if="!preview.error"
        :variant="loses ? 'danger' : 'primary'"
        :disabled="!shown || !!desk.job.value"
        @click="goAhead"
      >
        {{ t(`git.actions.${wording}.title`) }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.rows {
  max-height: 132px;
  padding-block: 6px;
}

.author {
  max-width: 30%;
}
</style>

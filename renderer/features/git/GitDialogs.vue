<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../locales';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import TrustDialog from '../projects/TrustDialog.vue';
import ConfirmDialog from './ConfirmDialog.vue';
import { nameOf, useDesk } from './desk';
import FieldsDialog from './FieldsDialog.vue';
import { gitChanges } from './live';

const desk = useDesk();
const { projectId, dialog, status } = desk;
const [connection, projects] = [useConnection(), useProjects()];
const project = computed(() => projects.find(projectId));
const close = (): void => void (dialog.value = null);

async function createBranch(name: string, from?: string): Promise<void> {
  const outcome = await connection.broker
    .call('git.createBranch', { projectId, name, from, switch: true })
    .finally(() => gitChanges.value++);
  desk.error.value = null;
  desk.notice.value = { ...outcome, text: t('git.switched', { name }) };
  close();
}

/** A mistake is told while the field that holds it is still there. */
async function propose(action: Parameters<typeof desk.confirm>[0]): Promise<void> {
  const asked = dialog.value;
  await connection.broker.call('git.preview', { projectId, action });
  if (dialog.value === asked) desk.confirm(action);
}
</script>

<template>
  <ConfirmDialog
    v-if="dialog?.kind === 'confirm'"
    :key="dialog.action.kind"
    :action="dialog.action"
    :has-moved="dialog.hasMoved"
    @close="close"
  />
  <FieldsDialog
    v-else-if="dialog?.kind === 'newBranch'"
    :title="t('git.newBranch.title')"
    :description="dialog.from ? t('git.newBranch.from', { name: nameOf(dialog.from) }) : t('git.newBranch.here')"
    :fields="[{ label: t('git.newBranch.name') }]"
    :submit-label="t('git.newBranch.submit')"
    :submit="([name = '']) => createBranch(name, dialog?.kind === 'newBranch' ? dialog.from : undefined)"
    @close="close"
  />
  <FieldsDialog
    v-else-if="dialog?.kind === 'target'"
    :title="t(`git.target.${dialog.of}`)"
    :description="t(`git.menu.${dialog.of}.hint`)"
    :fields="[{ label: t('git.target.field'), value: dialog.of === 'reset' ? 'HEAD' : (status.value?.upstream ?? '') }]"
    :submit-label="t('git.next')"
    :submit="([target = '']) => propose({ kind: dialog?.kind === 'target' ? dialog.of : 'reset', target })"
    @close="close"
  />
  <FieldsDialog
    v-else-if="dialog?.kind === 'remote'"
    :title="dialog.name ? t('git.remotes.changeTitle') : t('git.remotes.addTitle')"
    :description="t('git.remotes.addressHint')"
    :fields="[
      { label: t('git.remotes.name'), value: dialog.name, isFixed: !!dialog.name },
      { label: t('git.remotes.address'), value: dialog.url },
    ]"
    :submit-label="t('git.next')"
    :submit="([name = '', url = '']) => propose({ kind: 'setRemote', name, url })"
    @close="close"
  />
  <TrustDialog v-else-if="dialog?.kind === 'trust' && project" :project :to-edit="false" @close="close" />
</template>

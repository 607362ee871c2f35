<script setup lang="ts">
import { WHOLE_TASK_NAME } from '@shared/domain/asset-terms';
import type { Task } from '@shared/domain/task';
import { Check, Copy, Download, FolderOpen, Lock, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { copyPath, reveal } from '../../ui/reveal';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import CommandOutput from '../panel/CommandOutput.vue';
import AssetPreview from './AssetPreview.vue';
import { exportAsset, prepareCopy } from './copies';
import { type ShownAsset, titleOf } from './shown';

const { task, asset } = defineProps<{ task: Task; asset: ShownAsset }>();
const emit = defineEmits<{ deleted: [] }>();
const { broker } = useConnection();
const action = useAction();
const [isConfirming, isCopied] = [ref(false), ref(false)];
/** Null unless an export is under way. */
const exportedShare = ref<number | null>(null);
const mayDelete = computed(() => asset.kind !== 'wholeTask' && asset.keptFor === null);
const run = computed(() => {
  const isGrowing = asset.keptFor === 'job' || asset.keptFor === 'running';
  return {
    command: asset.label,
    output: asset.name,
    progress: isGrowing ? ('running' as const) : ('stopped' as const),
  };
});

function save(name: string): Promise<boolean> {
  return action.run(() => {
    exportedShare.value = 0;
    return exportAsset(broker, task.id, name, (share) => (exportedShare.value = share)).finally(
      () => (exportedShare.value = null),
    );
  });
}

function showInFolder(): Promise<boolean> {
  return action.run(async () => {
    await prepareCopy(broker, task.id, asset.name);
    await reveal(broker.call('assets.reveal', { taskId: task.id, name: asset.name }));
  });
}

async function copy(): Promise<void> {
  isCopied.value = await action.run(async () => copyPath((await prepareCopy(broker, task.id, asset.name)).path));
}

async function remove(): Promise<void> {
  if (await action.run(() => broker.call('assets.delete', { taskId: task.id, name: asset.name }))) emit('deleted');
}

useCommands(() => {
  const group = t('assets.title');
  return [
    { id: 'assets.export', group, title: t('assets.exportThis'), run: () => save(asset.name) },
    { id: 'assets.exportTask', group, title: t('assets.exportTask'), run: () => save(WHOLE_TASK_NAME) },
    { id: 'assets.reveal', needs: 'edit', group, title: t('assets.reveal'), run: showInFolder },
    { id: 'assets.copyPath', group, title: t('assets.copyPath'), run: copy },
    mayDelete.value && {
      id: 'assets.delete',
      needs: 'edit',
      group,
      title: t('assets.deleteThis'),
      run: () => (isConfirming.value = true),
    },
  ];
});
</script>

<template>
  <section class="fill" :aria-label="t('assets.preview')">
    <div class="row bar">
      <h2 class="truncate" :title="titleOf(asset)">{{ titleOf(asset) }}</h2>
      <code class="muted truncate grow">{{ asset.name }}</code>
      <UiButton variant="quiet" :icon="Download" :busy="exportedShare !== null" @click="save(asset.name)">
        {{ exportedShare ? `${Math.floor(exportedShare * 100)}%` : t('assets.export') }}
      </UiButton>
      <UiButton variant="quiet" :icon="FolderOpen" :label="t('assets.reveal')" needs="edit" @click="showInFolder" />
      <UiButton
        variant="quiet"
        :icon="isCopied ? Check : Copy"
        :label="t(isCopied ? 'copying.copied' : 'assets.copyPath')"
        @click="copy"
        @blur="isCopied = false"
      />
      <UiButton
        v-if="asset.kind !== 'wholeTask'"
        variant="quiet"
        :icon="Trash2"
        :label="t('assets.delete')"
        :disabled="!mayDelete"
        needs="edit"
        @click="isConfirming = true"
      />
    </div>
    <p v-if="asset.keptFor" class="row muted small note">
      <Lock />{{ t('assets.kept', { reason: t(`assets.keptFor.${asset.keptFor}`) }) }}
    </p>
    <UiError v-if="action.error" class="failure" :error="action.error" />
    <CommandOutput v-if="asset.kind === 'log'" :task-id="task.id" :run />
    <AssetPreview v-else :task :asset />
    <UiConfirm
      v-if="isConfirming"
      :title="t('assets.deleteTitle', { name: asset.name })"
      :description="t(asset.bytes === null ? 'assets.deleteDocument' : 'assets.deleteFile')"
      :confirm-label="t('assets.delete')"
      @confirm="remove"
      @close="isConfirming = false"
    />
  </section>
</template>

<style scoped>
.bar {
  height: var(--strip-height);
  gap: 6px;
  padding-right: 6px;
}

.note {
  flex: none;
  gap: 6px;
  padding: 5px 16px;
  border-bottom: 1px solid var(--border);
}

.note > .lucide {
  width: 12px;
}

.failure {
  margin: 12px 16px 0;
}
</style>

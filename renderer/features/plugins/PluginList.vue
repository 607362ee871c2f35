<script setup lang="ts">
import type { Plugin } from '@shared/domain/plugin';
import { Plus, Puzzle } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import InstallDialog from './InstallDialog.vue';
import PluginRow from './PluginRow.vue';

/** Without a project, the user's own plugins. With one, also that project's, and its switches. */
const { projectId } = defineProps<{ projectId?: string }>();
const connection = useConnection();
const list = useFetched((broker) => broker.call('plugins.list', { projectId }));
const opened = ref<string | null>(null);
const dialog = shallowRef<{ updated: Plugin | null } | null>(null);
const doomed = shallowRef<Plugin | null>(null);
const removing = useAction();

async function remove({ name }: Plugin): Promise<void> {
  await removing.run(() => connection.broker.call('plugins.remove', { name, projectId }));
  await list.reload();
}

async function showInstalled(name: string): Promise<void> {
  opened.value = name;
  await list.reload();
}

useCommands(() => [
  {
    id: 'plugins.install',
    needs: 'configure',
    group: t('plugins.title'),
    title: t('plugins.install'),
    run: () => (dialog.value = { updated: null }),
  },
]);
</script>

<template>
  <div class="stack" role="group" :aria-label="t('plugins.title')">
    <div class="row">
      <p class="muted small grow">{{ t(projectId ? 'plugins.projectHint' : 'plugins.hint') }}</p>
      <UiButton :icon="Plus" needs="configure" @click="dialog = { updated: null }">{{ t('plugins.install') }}</UiButton>
    </div>
    <UiError v-if="removing.error" :error="removing.error" />
    <UiResource v-slot="{ value: { plugins } }" :of="list">
      <ul v-if="plugins.length" class="group">
        <PluginRow
          v-for="plugin in plugins"
          :key="`${plugin.projectId}/${plugin.name}`"
          :plugin
          :project-id
          :open="opened === plugin.name"
          @update:open="opened = $event ? plugin.name : null"
          @changed="list.reload"
          @update="dialog = { updated: plugin }"
          @remove="doomed = plugin"
        />
      </ul>
      <div v-else class="group">
        <UiEmpty :icon="Puzzle" :title="t('plugins.none')" :hint="t('plugins.noneHint')" />
      </div>
    </UiResource>
    <InstallDialog
      v-if="dialog"
      :updated="dialog.updated"
      :project-id
      @installed="showInstalled"
      @close="dialog = null"
    />
    <UiConfirm
      v-if="doomed"
      :title="t('plugins.named.remove', { name: doomed.name })"
      :description="t('plugins.removeHint')"
      :confirm-label="t('plugins.remove')"
      @confirm="remove(doomed)"
      @close="doomed = null"
    />
  </div>
</template>

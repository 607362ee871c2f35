<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Plugin } from '@shared/domain/plugin';
import { pluginPartKinds } from '@shared/domain/plugin-terms';
import { RefreshCw, Trash2 } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiSwitchRow from '../../ui/UiSwitchRow.vue';
import { type Command, useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import PluginDetails from './PluginDetails.vue';
import { describeVersion } from './words';

const { plugin, projectId } = defineProps<{ plugin: Plugin; projectId?: string }>();
const open = defineModel<boolean>('open', { required: true });
const emit = defineEmits<{ changed: []; update: []; remove: [] }>();
const connection = useConnection();
const switching = useAction();
/** Seen from a project, one of the user's own can only be switched. */
const isInherited = computed(() => projectId !== undefined && plugin.projectId === null);
const counts = computed(() =>
  pluginPartKinds
    .filter((kind) => plugin.counts[kind] > 0)
    .map((kind) => t(`plugins.counts.${kind}`, { count: plugin.counts[kind] }))
    .join(' · '),
);

async function switchTo(enabled: boolean): Promise<boolean> {
  const request = { name: plugin.name, projectId, enabled };
  const isDone = await switching.run(() => connection.broker.call('plugins.setEnabled', request));
  emit('changed');
  return isDone;
}

useCommands(() => {
  const { name, enabled } = plugin;
  const command = (verb: 'enable' | 'disable' | 'update' | 'remove', run: () => unknown): Command => ({
    id: `plugins.${verb}.${name}`,
    needs: 'configure',
    group: t('plugins.title'),
    title: t(`plugins.named.${verb}`, { name }),
    run,
  });
  return [
    command(enabled ? 'disable' : 'enable', () => switchTo(!enabled)),
    !isInherited.value && command('update', () => emit('update')),
    !isInherited.value && command('remove', () => emit('remove')),
  ];
});
</script>

<template>
  <UiSwitchRow
    v-model:open="open"
    :name="plugin.name"
    :enabled="plugin.enabled"
    :switch-label="t('plugins.use', { name: plugin.name })"
    :change="switchTo"
    :error="switching.error"
  >
    <template #summary>
      <span class="code muted fixed">{{ describeVersion(plugin) }}</span>
      <UiBadge v-if="!plugin.enabled">{{ t('plugins.off') }}</UiBadge>
      <UiBadge v-if="isInherited">{{ t('frame.allProjects') }}</UiBadge>
      <span class="small muted truncate grow">{{ open ? '' : showInvisible(plugin.description) }}</span>
      <span class="small muted fixed">{{ counts }}</span>
    </template>
    <template v-if="!isInherited" #actions>
      <UiButton
        variant="quiet"
        :icon="RefreshCw"
        :label="t('plugins.named.update', { name: plugin.name })"
        needs="configure"
        @click="emit('update')"
      />
      <UiButton
        variant="quiet"
        :icon="Trash2"
        :label="t('plugins.named.remove', { name: plugin.name })"
        needs="configure"
        @click="emit('remove')"
      />
    </template>
    <PluginDetails v-if="open" :key="plugin.installedAt" :name="plugin.name" :project-id />
  </UiSwitchRow>
</template>

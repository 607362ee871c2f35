<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { Import, Plug, Plus } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import { RouterLink, useRoute } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import OfferedServers from './OfferedServers.vue';
import ServerDialog from './ServerDialog.vue';
import ServerImport from './ServerImport.vue';
import ServerRow from './ServerRow.vue';
import { useServers } from './servers';

/** Without a project, all the user's servers. With one, that project's switches, and what its repository offers. */
const { projectId } = defineProps<{ projectId?: string }>();
const connection = useConnection();
const projects = useProjects();
const servers = useServers(() => projectId);
const { server: linked } = useRoute().query;
const opened = ref(typeof linked === 'string' ? linked : null);
const edited = shallowRef<{ server: McpServer | null } | null>(null);
const doomed = shallowRef<McpServer | null>(null);
const isImporting = ref(false);
const removing = useAction();
const isUntrusted = computed(
  () => projectId !== undefined && (projects.find(projectId)?.trust ?? 'commands') !== 'commands',
);

async function remove({ name }: McpServer): Promise<void> {
  await removing.run(() => connection.broker.call('mcp.remove', { name, projectId }));
  await servers.reload();
}

async function showSaved(name: string): Promise<void> {
  opened.value = name;
  await servers.reload();
}

useCommands(() => [
  !projectId && {
    id: 'mcp.add',
    needs: 'configure',
    group: t('mcp.title'),
    title: t('mcp.add'),
    run: () => (edited.value = { server: null }),
  },
  !projectId && {
    id: 'mcp.import',
    needs: 'configure',
    group: t('mcp.title'),
    title: t('mcp.importing.title'),
    run: () => (isImporting.value = true),
  },
]);
</script>

<template>
  <div class="stack" role="group" :aria-label="t('mcp.title')">
    <div class="row">
      <p class="muted small grow">{{ t(projectId ? 'mcp.projectHint' : 'mcp.hint') }}</p>
      <RouterLink v-if="projectId" to="/extensions" class="link small fixed">{{ t('mcp.manage') }}</RouterLink>
      <template v-else>
        <UiButton :icon="Import" needs="configure" @click="isImporting = true">{{ t('mcp.import') }}</UiButton>
        <UiButton :icon="Plus" needs="configure" @click="edited = { server: null }">{{ t('mcp.add') }}</UiButton>
      </template>
    </div>
    <UiError v-if="removing.error" :error="removing.error" />
    <UiResource v-slot="{ value: all }" :of="servers">
      <UiCallout v-if="isUntrusted && all.length" tone="warning">{{ t('mcp.needsTrust') }}</UiCallout>
      <ul v-if="all.length" class="group">
        <ServerRow
          v-for="server in all"
          :key="`${projectId}/${server.name}`"
          :server
          :project-id
          :open="opened === server.name"
          @update:open="opened = $event ? server.name : null"
          @changed="servers.reload"
          @edit="edited = { server }"
          @remove="doomed = server"
        />
      </ul>
      <div v-else class="group">
        <UiEmpty :icon="Plug" :title="t('mcp.none')" :hint="t(projectId ? 'mcp.noneHere' : 'mcp.noneHint')" />
      </div>
      <OfferedServers
        v-if="projectId"
        :project-id
        :accepted="all.filter(({ file }) => file).length"
        @saved="servers.reload"
      />
    </UiResource>
    <ServerDialog v-if="edited" :server="edited.server" @saved="showSaved" @close="edited = null" />
    <ServerImport v-if="isImporting" @saved="servers.reload" @close="isImporting = false" />
    <UiConfirm
      v-if="doomed"
      :title="t('mcp.named.remove', { name: doomed.name })"
      :description="t('mcp.removeHint')"
      :confirm-label="t('mcp.remove')"
      @confirm="remove(doomed)"
      @close="doomed = null"
    />
  </div>
</template>

<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { describeLaunch } from '@shared/domain/mcp-launch';
import { CircleStop, Pencil, Play, RotateCw, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiSwitchRow from '../../ui/UiSwitchRow.vue';
import { type Command, useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import ServerDetails from './ServerDetails.vue';
import SignInDialog from './SignInDialog.vue';
import StateDot from './StateDot.vue';

const { server, projectId } = defineProps<{ server: McpServer; projectId?: string }>();
const open = defineModel<boolean>('open', { required: true });
const emit = defineEmits<{ changed: []; edit: []; remove: [] }>();
const connection = useConnection();
const [starting, changing] = [useAction(), useAction()];
const named = computed(() => ({ name: server.name, projectId }));
const state = computed(() => (starting.busy ? 'starting' : server.state));
const isUp = computed(() => server.started || starting.busy);
const canRemove = computed(() => !server.plugin && (!projectId || server.ofProject));
const canEdit = computed(() => !projectId && !server.plugin);
const isSigningIn = ref(false);
const isSignedIn = computed(() => server.signIn === 'signedIn');
const facts = computed(() =>
  [
    t(
      state.value === 'failed' && server.signIn === 'wanted' ? 'mcp.signIn.states.wanted' : `mcp.states.${state.value}`,
    ),
    server.tasks > 0 && t('mcp.taskCount', { count: server.tasks }),
    server.restarts > 0 && t('mcp.restarts', { count: server.restarts }),
    server.about && t('mcp.toolCount', { count: server.about.tools }),
  ]
    .filter(Boolean)
    .join(' · '),
);
const error = computed(() => changing.error ?? starting.error ?? (open.value && !starting.busy ? server.error : null));

async function start(): Promise<void> {
  changing.error = null;
  await starting.run(() => connection.broker.call('mcp.start', named.value));
  // Stopping a server that is starting fails the start, as the user meant it to.
  if (starting.error?.code === 'CANCELLED') starting.error = null;
  emit('changed');
}

async function stop(): Promise<void> {
  starting.error = null;
  await changing.run(() => connection.broker.call('mcp.stop', named.value));
  emit('changed');
}

async function signOut(): Promise<void> {
  await changing.run(() => connection.broker.call('mcp.signOut', named.value));
  emit('changed');
}

async function switchTo(enabled: boolean): Promise<boolean> {
  const isDone = await changing.run(() => connection.broker.call('mcp.setSwitches', { ...named.value, enabled }));
  emit('changed');
  return isDone;
}

useCommands(() => {
  const { name } = server;
  const command = (verb: 'start' | 'stop' | 'edit' | 'remove' | 'signIn' | 'signOut', run: () => unknown): Command => ({
    id: `mcp.${verb}.${name}`,
    needs: verb === 'start' || verb === 'stop' ? 'command' : 'configure',
    group: t('mcp.title'),
    title: t(`mcp.named.${verb}`, { name }),
    run,
  });
  return [
    isUp.value ? command('stop', stop) : command('start', start),
    server.signIn !== null &&
      (isSignedIn.value ? command('signOut', signOut) : command('signIn', () => (isSigningIn.value = true))),
    canEdit.value && command('edit', () => emit('edit')),
    canRemove.value && command('remove', () => emit('remove')),
  ];
});
</script>

<template>
  <UiSwitchRow
    v-model:open="open"
    :name="server.name"
    :enabled="server.enabled"
    :switch-label="t('mcp.use', { name: server.name })"
    :change="switchTo"
    :error
  >
    <template #summary>
      <UiBadge v-if="!server.enabled">{{ t('mcp.off') }}</UiBadge>
      <UiBadge v-if="server.file">{{ server.file }}</UiBadge>
      <UiBadge v-if="server.plugin">{{ t('mcp.plugin', { name: server.plugin }) }}</UiBadge>
      <UiBadge v-if="server.sandbox && server.sandbox.level !== 'full-access'">{{ t('mcp.sandbox.badge') }}</UiBadge>
      <UiBadge v-if="server.missingSecrets.length" tone="warning">{{ t('mcp.secrets.needed') }}</UiBadge>
      <span class="code muted truncate grow">{{ open ? '' : describeLaunch(server.definition.launch) }}</span>
      <StateDot :state />
      <span class="small muted fixed">{{ facts }}</span>
    </template>
    <template #actions>
      <UiButton
        v-if="server.signIn === 'wanted'"
        :aria-label="t('mcp.named.signIn', { name: server.name })"
        needs="configure"
        @click="isSigningIn = true"
      >
        {{ t('mcp.signIn.action') }}
      </UiButton>
      <UiButton
        variant="quiet"
        :icon="server.started ? RotateCw : Play"
        :busy="starting.busy"
        :label="t(server.started ? 'mcp.named.restart' : 'mcp.named.start', { name: server.name })"
        needs="command"
        @click="start"
      />
      <UiButton
        variant="quiet"
        :icon="CircleStop"
        :disabled="!isUp && state !== 'failed'"
        :label="t('mcp.named.stop', { name: server.name })"
        needs="command"
        @click="stop"
      />
      <UiButton
        v-if="canEdit"
        variant="quiet"
        :icon="Pencil"
        :label="t('mcp.named.edit', { name: server.name })"
        needs="configure"
        @click="emit('edit')"
      />
      <UiButton
        v-if="canRemove"
        variant="quiet"
        :icon="Trash2"
        :label="t('mcp.named.remove', { name: server.name })"
        needs="configure"
        @click="emit('remove')"
      />
    </template>
    <ServerDetails v-if="open" :named :server @changed="emit('changed')">
      <div v-if="server.signIn && server.signIn !== 'wanted'" class="row small">
        <span class="muted term">{{ t('mcp.signIn.label') }}</span>
        <span>{{ t(`mcp.signIn.states.${server.signIn}`) }}</span>
        <UiButton v-if="isSignedIn" needs="configure" :busy="changing.busy" @click="signOut">{{
          t('mcp.signIn.out')
        }}</UiButton>
        <UiButton v-else needs="configure" @click="isSigningIn = true">{{ t('mcp.signIn.action') }}</UiButton>
      </div>
    </ServerDetails>
    <SignInDialog v-if="isSigningIn" :named @signed-in="start" @close="isSigningIn = false" />
  </UiSwitchRow>
</template>

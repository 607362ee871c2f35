<script setup lang="ts">
import type { NotifyChannel } from '@shared/domain/notify';
import { isOutbound } from '@shared/domain/notify-terms';
import { Bell, Pencil, Plus, RefreshCw, Trash } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import { useConnection } from '../connection/store';
import EntryList from '../settings/EntryList.vue';
import ChannelDialog from './ChannelDialog.vue';
import DeliveryList from './DeliveryList.vue';

/** The broker announces no delivery, so the page asks while it is in view. */
const REFRESH_MS = 3000;

const { broker } = useConnection();
const state = useFetched(async () => ({
  ...(await broker.call('notify.status', {})),
  ...(await broker.call('notify.deliveries', {})),
}));
// Not after an error, since each refusal is a record in the audit log.
usePolling(state, () => !state.error && REFRESH_MS);

const editing = shallowRef<NotifyChannel | 'new' | null>(null);
const removing = ref<string | null>(null);
const tested = ref<string | null>(null);
const testing = useAction();
const removal = useAction();

async function test(name: string): Promise<void> {
  if (testing.busy) return;
  tested.value = name;
  await testing.run(() => broker.call('notify.test', { name }));
  await state.reload();
}

async function remove(): Promise<void> {
  const name = removing.value;
  if (name) await removal.run(() => broker.call('notify.remove', { name }));
  await changed();
}

async function changed(): Promise<void> {
  tested.value = null;
  await state.reload();
}

async function storeHosts(change: (hosts: string[]) => string[]): Promise<void> {
  const { allowlist } = await broker.call('notify.status', {});
  await broker.call('notify.setAllowlist', { hosts: change(allowlist) });
  await state.reload();
}

function describe({ url, chatId, role, projectName, secret }: NotifyChannel): string {
  const terms = role && t('notify.runsAs', { project: projectName ?? t('notify.removedProject'), role });
  return [url, chatId, terms, secret.isSealed && t('notify.sealed')].filter(Boolean).join(' · ');
}

const missingOf = ({ secret, aesKey }: NotifyChannel): string[] =>
  [secret, aesKey].flatMap((place) => (place?.isMissing && place.variable) || []);

useCommands(() => {
  const common = { needs: 'configure', group: t('notify.title') } as const;
  return [
    { ...common, id: 'notify.add', title: t('notify.add'), run: () => (editing.value = 'new') },
    { ...common, id: 'notify.refresh', title: t('notify.deliveries.refresh'), run: () => void state.reload() },
  ];
});
</script>

<template>
  <UiResource v-slot="{ value: { channels, allowlist, offline, isOwner, deliveries } }" :of="state">
    <div class="stack">
      <UiCallout v-if="offline" tone="warning">{{ t('notify.offline') }}</UiCallout>
      <div class="row">
        <h2 class="grow">{{ t('notify.channels') }}</h2>
        <UiButton needs="configure" :icon="Plus" @click="editing = 'new'">{{ t('notify.add') }}</UiButton>
      </div>
      <UiError v-if="removal.error" :error="removal.error" />
      <ul v-if="channels.length > 0" class="group" :aria-label="t('notify.channels')">
        <li v-for="channel in channels" :key="channel.name" class="stack entry">
          <div class="row">
            <div class="grow">
              <p class="row">
                <span class="medium">{{ channel.name }}</span>
                <UiBadge>{{ t(`notify.kinds.${channel.kind}.label`) }}</UiBadge>
                <UiBadge v-if="channel.pending > 0" tone="warning">
                  {{ t('notify.waiting', { count: channel.pending }) }}
                </UiBadge>
              </p>
              <p class="muted small verbatim">{{ describe(channel) }}</p>
              <p v-for="name in missingOf(channel)" :key="name" class="toned small" data-tone="warning">
                {{ t('notify.notSet', { name }) }}
              </p>
            </div>
            <UiButton
              v-if="isOutbound(channel.kind)"
              needs="configure"
              :aria-label="t('notify.test', { name: channel.name })"
              :busy="testing.busy && tested === channel.name"
              @click="test(channel.name)"
            >
              {{ t('notify.testShort') }}
            </UiButton>
            <UiButton
              variant="quiet"
              needs="configure"
              :icon="Pencil"
              :label="t('notify.edit', { name: channel.name })"
              @click="editing = channel"
            />
            <UiButton
              variant="quiet"
              needs="configure"
              :icon="Trash"
              :label="t('notify.remove', { name: channel.name })"
              @click="removing = channel.name"
            />
          </div>
          <template v-if="tested === channel.name && !testing.busy">
            <UiError v-if="testing.error" :error="testing.error" />
            <p v-else class="toned small" data-tone="success" role="status">{{ t('notify.sent') }}</p>
          </template>
        </li>
      </ul>
      <div v-else class="group">
        <UiEmpty :icon="Bell" :title="t('notify.empty')" :hint="t('notify.emptyHint')" />
      </div>
      <div class="group">
        <EntryList
          v-if="isOwner"
          :label="t('notify.allowlist')"
          :hint="t('notify.allowlistHint')"
          :entries="allowlist"
          :store="storeHosts"
        />
        <div v-else class="entry">
          <p class="medium">{{ t('notify.allowlist') }}</p>
          <p class="muted small">{{ t('notify.allowlistHint') }} {{ t('notify.allowlistOwner') }}</p>
          <p class="row wrap">
            <code v-for="host in allowlist" :key="host" class="chip">{{ host }}</code>
          </p>
        </div>
      </div>
      <template v-if="channels.length > 0">
        <div class="row apart">
          <h2 class="grow">{{ t('notify.deliveries.title') }}</h2>
          <UiButton variant="quiet" :icon="RefreshCw" :label="t('notify.deliveries.refresh')" @click="state.reload" />
        </div>
        <DeliveryList :deliveries />
      </template>
    </div>
  </UiResource>
  <ChannelDialog
    v-if="editing && state.value"
    :saved="editing === 'new' ? null : editing"
    :names="state.value.channels.map(({ name }) => name)"
    :is-owner="state.value.isOwner"
    @saved="changed"
    @close="editing = null"
  />
  <UiConfirm
    v-if="removing"
    :title="t('notify.remove', { name: removing })"
    :description="t('notify.removeHint')"
    :confirm-label="t('notify.removeConfirm')"
    @confirm="remove"
    @close="removing = null"
  />
</template>

<style scoped>
.entry {
  padding: 11px 14px;
}

.apart {
  margin-top: 12px;
}
</style>

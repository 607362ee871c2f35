<script setup lang="ts">
import { LogOut } from '@lucide/vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import { desktop } from '../connection/channels';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import TenantList from './TenantList.vue';
import TokenList from './TokenList.vue';

const connection = useConnection();
const sharing = useFetched(async (broker) => {
  const [{ tenants, isOwner }, { tokens }, { sessions }, { identity }] = await Promise.all([
    broker.call('tenants.list', {}),
    broker.call('tokens.list', {}),
    broker.call('sessions.list', {}),
    broker.call('session.describe', {}),
  ]);
  return { tenants, isOwner, tokens, sessions, identity };
});

defineExpose({ reload: sharing.reload });
</script>

<template>
  <UiResource v-slot="{ value: { tenants, isOwner, tokens, sessions, identity } }" :of="sharing">
    <TenantList v-if="isOwner || tenants.length > 0" :tenants :is-owner @changed="sharing.reload" />
    <TokenList
      v-if="tenants.length > 0"
      :tokens
      :sessions
      :tenants="isOwner ? tenants.map(({ name }) => name) : []"
      @changed="sharing.reload"
    />
    <div v-if="!desktop" class="row">
      <p class="muted grow">{{ t('signIn.as', { ...identity, role: t(`storedTokens.roles.${identity.role}`) }) }}</p>
      <UiButton :icon="LogOut" @click="connection.changeUser(null)">{{ t('signIn.signOut') }}</UiButton>
    </div>
  </UiResource>
</template>

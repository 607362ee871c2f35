<script setup lang="ts">
import { WifiOff } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import { useSettings } from '../settings/store';

/** Another client can change the setting, and the broker tells nobody of that. */
const LOOK_AGAIN_MS = 3000;

const settings = useSettings();
const mode = useFetched(
  (broker) => broker.call('audit.offline', {}),
  () => settings.saved.value?.offline,
);
usePolling(mode, () => !mode.error && LOOK_AGAIN_MS);
</script>

<template>
  <div v-if="mode.value?.offline && !mode.error" class="row small banner" role="note">
    <WifiOff class="muted" />
    <strong>{{ t('offlineMode.on') }}</strong>
    <span class="muted">{{ t('offlineMode.effect') }}</span>
    <span v-if="mode.value.forced" class="muted">{{ t('offlineMode.forced') }}</span>
    <RouterLink v-else class="link" to="/settings?setting=offline">{{ t('offlineMode.change') }}</RouterLink>
  </div>
</template>

<style scoped>
.banner {
  flex: none;
  justify-content: center;
  padding: 4px 16px;
  border-bottom: 1px solid var(--border);
  background: var(--sunken);
}
</style>

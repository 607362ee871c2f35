<script setup lang="ts">
import { onUnmounted } from 'vue';
import { useRouter } from 'vue-router';
import OfflineBanner from './features/audit/OfflineBanner.vue';
import ConnectionBanner from './features/connection/ConnectionBanner.vue';
import SignedOutPage from './features/connection/SignedOutPage.vue';
import { followRole } from './features/connection/role';
import { useConnection } from './features/connection/store';
import { useSettings } from './features/settings/store';
import AppShell from './features/shell/AppShell.vue';
import RestorationBanner from './features/shell/RestorationBanner.vue';
import { t } from './locales';
import UiLoading from './ui/UiLoading.vue';

const connection = useConnection();
// Applies the last known theme and language before the broker answers.
useSettings();
followRole();
void useRouter().isReady().then(connection.start);
onUnmounted(connection.stop);
</script>

<template>
  <SignedOutPage v-if="connection.state === 'signedOut'" />
  <template v-else>
    <ConnectionBanner v-if="connection.state === 'reconnecting'" />
    <RestorationBanner />
    <OfflineBanner />
    <AppShell v-if="connection.generation > 0" />
    <UiLoading v-else :label="t('connection.connecting')" />
  </template>
</template>

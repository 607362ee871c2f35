<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiResource from '../../ui/UiResource.vue';
import { useServers } from './servers';
import StateDot from './StateDot.vue';

const MAX_LINES = 4;

const servers = useServers();

const isInTrouble = ({ state, missingSecrets, signIn }: McpServer): boolean =>
  state === 'failed' || signIn === 'wanted' || missingSecrets.length > 0;
const troubleFirst = (all: McpServer[]): McpServer[] =>
  all.toSorted((one, other) => Number(isInTrouble(other)) - Number(isInTrouble(one)));

function describe({ state, enabled, missingSecrets, signIn, definition }: McpServer): string {
  if (missingSecrets.length > 0) return t('mcp.secrets.needed');
  if (signIn === 'wanted') return t('mcp.signIn.states.wanted');
  if (state !== 'stopped') return t(`mcp.states.${state}`);
  if (!enabled) return t('mcp.off');
  return t(definition.autoStart ? 'mcp.health.ready' : 'mcp.states.stopped');
}
</script>

<template>
  <UiResource v-slot="{ value: all }" :of="servers">
    <ul v-if="all.length" class="stack tight" :aria-label="t('mcp.title')">
      <li v-for="server in troubleFirst(all).slice(0, MAX_LINES)" :key="server.name">
        <RouterLink
          :to="{ path: '/extensions', query: { server: server.name } }"
          class="row line"
          :title="translate(server.error?.message) || undefined"
        >
          <StateDot :state="server.state" />
          <span class="truncate grow">{{ server.name }}</span>
          <span class="small fixed toned" :data-tone="isInTrouble(server) ? 'danger' : 'neutral'">{{
            describe(server)
          }}</span>
        </RouterLink>
      </li>
      <li v-if="all.length > MAX_LINES" class="small">
        <RouterLink to="/extensions" class="link">{{
          t('mcp.health.more', { count: all.length - MAX_LINES })
        }}</RouterLink>
      </li>
    </ul>
    <p v-else class="row wrap small">
      <span class="muted">{{ t('mcp.health.none') }}</span>
      <RouterLink to="/extensions" class="link">{{ t('mcp.health.add') }}</RouterLink>
    </p>
  </UiResource>
</template>

<style scoped>
.line:hover .truncate {
  text-decoration: underline;
}
</style>

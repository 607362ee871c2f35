<script setup lang="ts">
import type { McpSandbox } from '@shared/domain/mcp';
import { ANY_DOMAIN, type McpPlace } from '@shared/domain/mcp-terms';
import { computed } from 'vue';
import { t } from '../../locales';

const { place, sandbox } = defineProps<{ place: McpPlace; sandbox?: McpSandbox | null }>();
const text = computed(() => {
  if (place === 'address' || !sandbox || sandbox.level === 'full-access') return t(`mcp.places.${place}`);
  const { level, domains } = sandbox;
  const listed = domains.includes(ANY_DOMAIN) ? t('mcp.sandbox.anyDomain') : domains.join(', ');
  return t(`mcp.sandbox.says.${place === 'checkout' ? 'read-only' : level}`, {
    place: t(`mcp.sandbox.places.${place}`),
    network: listed ? t('mcp.sandbox.reaches', { domains: listed }) : t('mcp.sandbox.noNetwork'),
  });
});
</script>

<template>
  <span>{{ text }}</span>
</template>

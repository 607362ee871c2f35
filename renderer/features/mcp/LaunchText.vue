<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { McpLaunch } from '@shared/domain/mcp';
import { describeLaunch, pairsOf } from '@shared/domain/mcp-launch';
import { t } from '../../locales';

/** Whole, because the user decides by it. */
defineProps<{ launch: McpLaunch }>();
</script>

<template>
  <div class="code verbatim">
    <p>{{ showInvisible(describeLaunch(launch)) }}</p>
    <p v-for="{ name, text } in pairsOf(launch)" :key="name" class="muted">
      {{ showInvisible(`${name}${launch.transport === 'http' ? ': ' : '='}${text}`) }}
    </p>
    <p v-for="(value, name) in launch.transport === 'http' ? launch.oauth : undefined" :key="name" class="muted">
      {{ showInvisible(`OAuth ${name}: ${value}`) }}
    </p>
    <p v-if="launch.transport === 'stdio' && launch.cwd" class="muted">
      {{ t('mcp.importing.cwd', { folder: showInvisible(launch.cwd) }) }}
    </p>
  </div>
</template>

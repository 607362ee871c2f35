<script setup lang="ts">
import type { McpCandidate } from '@shared/domain/mcp';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import LaunchText from './LaunchText.vue';

defineProps<{ candidate: McpCandidate }>();
</script>

<template>
  <div class="stack tight small">
    <LaunchText v-if="candidate.definition" :launch="candidate.definition.launch" />
    <p v-if="candidate.problem" class="toned" data-tone="danger">{{ translate(candidate.problem) }}</p>
    <p v-if="candidate.commandFound === false" class="toned" data-tone="warning">{{ t('mcp.importing.notFound') }}</p>
    <p v-if="candidate.unknownFields.length" class="toned verbatim" data-tone="warning">
      {{ t('mcp.importing.unknown', { fields: candidate.unknownFields.join(', ') }) }}
    </p>
    <p v-if="candidate.secrets.length" class="muted">
      {{ t('mcp.importing.secrets', { names: candidate.secrets.join(', ') }) }}
    </p>
    <p v-if="candidate.missingSecrets.length" class="muted">
      {{ t('mcp.importing.missing', { names: candidate.missingSecrets.join(', ') }) }}
    </p>
    <p v-if="candidate.onlyIn" class="muted verbatim">{{ t('mcp.importing.onlyIn', { folder: candidate.onlyIn }) }}</p>
    <p v-else-if="candidate.disabled" class="muted">{{ t('mcp.importing.disabled') }}</p>
  </div>
</template>

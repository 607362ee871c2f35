<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { McpRequest } from '@shared/domain/mcp';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import PlaceText from './PlaceText.vue';

defineProps<{ request: McpRequest }>();
</script>

<template>
  <dl class="facts">
    <dt>{{ t('mcp.request.server') }}</dt>
    <dd class="verbatim">
      <strong>{{ request.server }}</strong> <code class="chip">{{ showInvisible(request.launch) }}</code>
    </dd>
    <template v-if="request.description">
      <dt>{{ t('mcp.request.says') }}</dt>
      <dd class="verbatim">{{ showInvisible(request.description, { keepLayout: true }) }}</dd>
    </template>
  </dl>
  <UiCallout tone="warning">
    <PlaceText :place="request.place" :sandbox="request.sandbox" />
    <template v-if="request.destructive">{{ ` ${t('mcp.request.destructive')}` }}</template>
    <template v-if="request.network">{{ ` ${t('mcp.request.network')}` }}</template>
  </UiCallout>
</template>

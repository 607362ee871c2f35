<script setup lang="ts">
import type { ConnectionTest } from '@shared/domain/model';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ test: ConnectionTest }>();
</script>

<template>
  <UiCallout :tone="test.callsTools ? 'success' : 'warning'" role="status">
    {{ t(test.callsTools ? 'models.testPassed' : 'models.testNoTools', { time: formatDuration(test.latencyMs) }) }}
  </UiCallout>
</template>

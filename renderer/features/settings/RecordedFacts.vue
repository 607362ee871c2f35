<script setup lang="ts">
import { t } from '../../locales';

const kinds = ['tasks', 'audit', 'usage', 'log', 'keys', 'telemetry'] as const;
</script>

<template>
  <dl class="facts">
    <template v-for="kind in kinds" :key="kind">
      <dt>{{ t(`settings.recorded.${kind}.label`) }}</dt>
      <dd>{{ t(`settings.recorded.${kind}.text`) }}</dd>
    </template>
  </dl>
</template>

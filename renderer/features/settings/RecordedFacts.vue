<script setup lang="ts">
import { t } from '../../locales';

const kinds = ['tasks', 'audit', 'usage', 'log', 'keys', 'telemetry'] as const;
</script>

<template>
  <div class="group">
    <dl class="facts">
      <template v-for="kind in kinds" :key="kind">
        <dt>{{ t(`settings.recorded.${kind}.label`) }}</dt>
        <dd>{{ t(`settings.recorded.${kind}.text`) }}</dd>
      </template>
    </dl>
  </div>
</template>

<style scoped>
.facts {
  grid-template-columns: 128px minmax(0, 1fr);
  padding: 11px 14px;
}
</style>

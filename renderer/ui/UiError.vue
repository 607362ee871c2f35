<script setup lang="ts">
import type { ErrorData } from '@shared/errors';
import { computed } from 'vue';
import { t } from '../locales';
import { translate } from '../locales/received';
import UiCallout from './UiCallout.vue';

const { error } = defineProps<{ error: ErrorData }>();
const paths = computed(() => (Array.isArray(error.context.paths) ? error.context.paths.map(String) : []));
</script>

<template>
  <UiCallout tone="danger" role="alert">
    <div class="row wrap heading">
      <strong>{{ t(`errors.${error.code}`) }}</strong>
      <code class="muted">{{ error.code }}</code>
    </div>
    <p class="verbatim">{{ translate(error.message) }}</p>
    <ul v-if="paths.length" class="block">
      <li v-for="path in paths" :key="path" class="code">{{ path }}</li>
    </ul>
    <p v-if="error.detail" class="muted verbatim">{{ translate(error.detail) }}</p>
    <template #actions><slot /></template>
  </UiCallout>
</template>

<style scoped>
.heading {
  justify-content: space-between;
  row-gap: 0;
}

.heading code {
  font-size: var(--text-xs);
}

.block {
  max-height: 120px;
}
</style>

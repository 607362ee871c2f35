<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';

defineProps<{ task: Task }>();
</script>

<template>
  <div v-if="task.criteria.length" class="inputs">
    <p class="muted small">{{ t(task.untilMet ? 'references.untilMet' : 'inputs.criteria') }}</p>
    <ol>
      <li v-for="(criterion, index) in task.criteria" :key="index" class="verbatim">{{ criterion }}</li>
    </ol>
  </div>
</template>

<style scoped>
.inputs {
  margin-top: 8px;
}

ol {
  padding-left: 20px;
  list-style: decimal;
}
</style>

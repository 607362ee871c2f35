<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { t } from '../../locales';
import AttachmentView from './AttachmentView.vue';

defineProps<{ task: Task }>();
</script>

<template>
  <div v-if="task.criteria.length" class="inputs">
    <p class="muted small">{{ t('inputs.criteria') }}</p>
    <ol>
      <li v-for="(criterion, index) in task.criteria" :key="index" class="verbatim">{{ criterion }}</li>
    </ol>
  </div>
  <div v-if="task.attachments.length" class="stack tight inputs">
    <AttachmentView v-for="attachment in task.attachments" :key="attachment.artifact" :task-id="task.id" :attachment />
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

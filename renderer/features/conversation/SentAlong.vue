<script setup lang="ts">
import type { Attachment } from '@shared/domain/modes';
import AttachmentView from '../modes/AttachmentView.vue';

defineProps<{ taskId: string; attachments: Attachment[] }>();
</script>

<template>
  <div v-if="attachments.length" class="along">
    <AttachmentView v-for="attachment in attachments" :key="attachment.artifact" :task-id :attachment />
  </div>
</template>

<style scoped>
.along {
  margin-top: 6px;
}
</style>

<script setup lang="ts">
import { describeSize } from '@shared/domain/attachment-rules';
import { FileText, X } from '@lucide/vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import type { PickedFile } from './files';

const files = defineModel<PickedFile[]>({ required: true });
</script>

<template>
  <ul v-if="files.length" class="row wrap" :aria-label="t('inputs.attachments')">
    <li v-for="(file, index) in files" :key="index" class="row file">
      <img v-if="file.preview" :src="file.preview" alt="" />
      <FileText v-else class="muted" />
      <span class="truncate small">{{ file.upload.name }}</span>
      <span class="muted small fixed">{{ describeSize(file.bytes) }}</span>
      <UiButton
        variant="quiet"
        :icon="X"
        :label="t('inputs.remove', { name: file.upload.name })"
        @click="files = files.filter((other) => other !== file)"
      />
    </li>
  </ul>
</template>

<style scoped>
.file {
  gap: 6px;
  max-width: 280px;
  padding-left: 8px;
  border: 1px solid var(--border);
  border-radius: 6px;
}

img {
  width: 20px;
  height: 20px;
  border-radius: 3px;
  object-fit: cover;
}
</style>

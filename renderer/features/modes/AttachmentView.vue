<script setup lang="ts">
import { describeSize } from '@shared/domain/attachment-rules';
import type { Attachment } from '@shared/domain/modes';
import { FileText, Image, Ticket } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiResource from '../../ui/UiResource.vue';
import { readBlob } from '../connection/artifacts';
import { useFetched } from '../connection/fetched';
import { referenceIcons } from '../conversation/reference-icons';
import { dataAddress } from './files';

const { taskId, attachment } = defineProps<{ taskId: string; attachment: Attachment }>();
const icons = { text: FileText, image: Image, issue: Ticket };
const open = ref(false);
const content = useFetched(async (broker) => {
  if (!open.value) return '';
  const blob = await readBlob(broker, taskId, attachment.artifact, attachment.mediaType);
  return attachment.kind === 'image' ? dataAddress(blob) : blob.text();
}, open);
</script>

<template>
  <UiDisclosure v-model:open="open">
    <template #summary>
      <component
        :is="attachment.reference ? referenceIcons[attachment.reference.kind] : icons[attachment.kind]"
        class="muted"
      />
      <span class="truncate">{{ attachment.kind === 'issue' ? t('inputs.issue') : attachment.name }}</span>
      <span class="muted small fixed">{{ describeSize(attachment.bytes) }}</span>
    </template>
    <UiResource v-slot="{ value }" :of="content">
      <img v-if="value && attachment.kind === 'image'" :src="value" :alt="attachment.name" />
      <pre v-else-if="value" class="block" tabindex="0">{{ value }}</pre>
    </UiResource>
  </UiDisclosure>
</template>

<style scoped>
img {
  align-self: flex-start;
  max-width: 100%;
  max-height: 360px;
  border-radius: 6px;
}
</style>

<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { computed } from 'vue';
import { locale, t } from '../../locales';
import { formatSize } from '../../locales/format';
import UiCallout from '../../ui/UiCallout.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useFetched } from '../connection/fetched';
import { dataAddress } from '../modes/files';
import { prepareCopy, readCopy } from './copies';
import type { ShownAsset } from './shown';

/** Markdown is laid out all at once, and plain text only as far as it is seen. */
const MAX_MARKDOWN_BYTES = 24 * 1024;
const MAX_TEXT_BYTES = 1024 * 1024;
/** A longer line is data, and slow to lay out. */
const MAX_LINE_LENGTH = 2000;

const { task, asset } = defineProps<{ task: Task; asset: ShownAsset }>();
const isImage = asset.mediaType.startsWith('image/');
const preview = useFetched(
  async (broker) => {
    const { bytes, masked } = await prepareCopy(broker, task.id, asset.name);
    const start = await readCopy(broker, task.id, asset.name, isImage ? {} : { maxBytes: MAX_TEXT_BYTES });
    const content = await (isImage ? dataAddress(new Blob([start], { type: asset.mediaType })) : start.text());
    const isFormatted = asset.mediaType === 'text/markdown' && bytes <= MAX_MARKDOWN_BYTES;
    return { content, masked, isFormatted, bytes, shownBytes: start.size };
  },
  // A running task changes too often to follow each event.
  () => (isRunning(task.status) ? task.status : task.sequence),
  locale,
);
const lines = computed(() => (preview.value?.content.replace(/\n$/, '') ?? '').split(/\r?\n/));
const numbers = computed(() => lines.value.map((_, index) => index));

function toneOf(line = ''): string | undefined {
  if (asset.kind !== 'patch') return undefined;
  if (/^(diff |index |--- |\+\+\+ |@@ |# )/.test(line)) return line.startsWith('diff') ? 'file' : 'muted';
  return { '+': 'added', '-': 'removed' }[line.charAt(0)];
}
</script>

<template>
  <UiResource v-slot="{ value: { content, masked, isFormatted, bytes, shownBytes } }" :of="preview">
    <UiCallout v-if="masked && asset.kind === 'patch'" class="note" tone="warning">{{ t('assets.masked') }}</UiCallout>
    <UiEmpty v-if="bytes === 0" :title="t('assets.empty')" />
    <div v-else-if="isImage || isFormatted" class="scroll page" tabindex="0">
      <img v-if="isImage" :src="content" :alt="asset.label" />
      <UiMarkdown v-else class="document" :text="content" />
    </div>
    <UiVirtualList
      v-else
      v-slot="{ item }"
      class="lines"
      tabindex="0"
      :items="numbers"
      :row-height="19"
      :key-of="(index) => index"
      :label="asset.name"
    >
      <pre :class="toneOf(lines[item])">{{ lines[item]?.slice(0, MAX_LINE_LENGTH) }}</pre>
    </UiVirtualList>
    <p v-if="shownBytes < bytes" class="muted small clipped">
      {{ t('assets.clipped', { shown: formatSize(shownBytes), all: formatSize(bytes) }) }}
    </p>
  </UiResource>
</template>

<style scoped>
.note {
  flex: none;
  margin: 12px 16px 0;
}

.page {
  padding: 16px 20px 24px;
}

.document {
  max-width: var(--reading-width);
}

img {
  max-width: 100%;
  border-radius: var(--radius-md);
}

.lines {
  padding-block: 10px;
}

.lines pre {
  width: max-content;
  min-width: 100%;
  padding-inline: 16px;
  line-height: 19px;
}

.file {
  font-weight: 600;
}

.added {
  background: color-mix(in srgb, var(--success) 13%, transparent);
}

.removed {
  background: color-mix(in srgb, var(--danger) 13%, transparent);
}

.clipped {
  padding: 5px 16px;
  border-top: 1px solid var(--border);
}
</style>

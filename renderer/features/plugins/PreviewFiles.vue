<script setup lang="ts">
import { readPluginFiles } from '@shared/api/plugin-paging';
import { showInvisible } from '@shared/domain/approvals';
import { describeSize } from '@shared/domain/attachment-rules';
import { ref } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import PreviewFile from './PreviewFile.vue';
import { changeTones } from './words';

const ROWS_AT_ONCE = 100;

const { previewId } = defineProps<{ previewId: string }>();
const files = useFetched((broker) => readPluginFiles(broker, previewId));
const shown = ref(ROWS_AT_ONCE);
</script>

<template>
  <UiResource v-slot="{ value: all }" :of="files">
    <ul :aria-label="t('plugins.files')">
      <li v-for="{ path, kind, bytes, change } in all.slice(0, shown)" :key="path">
        <UiDisclosure>
          <template #summary>
            <span class="code truncate" :title="path">{{ showInvisible(path) }}</span>
            <UiBadge v-if="change" :tone="changeTones[change]">{{ t(`plugins.changes.${change}`) }}</UiBadge>
            <UiBadge v-if="kind !== 'file'">{{ t(`plugins.fileKinds.${kind}`) }}</UiBadge>
            <span class="grow" />
            <span class="small muted fixed">{{ describeSize(bytes) }}</span>
          </template>
          <PreviewFile :preview-id :path />
        </UiDisclosure>
      </li>
    </ul>
    <UiButton v-if="all.length > shown" @click="shown += ROWS_AT_ONCE">{{ t('plugins.moreFiles') }}</UiButton>
  </UiResource>
</template>

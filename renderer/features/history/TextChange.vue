<script setup lang="ts">
import { FileX } from '@lucide/vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import DiffEditor from '../changes/DiffEditor.vue';
import WholeFile from '../changes/WholeFile.vue';
import { useMonaco } from './texts';

/** A side is null where the file is absent. */
defineProps<{ path: string; before: string | null; after: string | null; notShown?: 'binary' | 'tooLarge' }>();
const loaded = useMonaco();
</script>

<template>
  <UiEmpty v-if="notShown" :icon="FileX" :title="t(`changes.notShown.${notShown}`)" />
  <UiEmpty v-else-if="before === null && after === null" :icon="FileX" :title="t('conflicts.absent')" />
  <UiEmpty v-else-if="before === after" :icon="FileX" :title="t('conflicts.sameText')" />
  <UiResource v-else v-slot="{ value: monaco }" :of="loaded">
    <div class="text-change">
      <DiffEditor v-if="before !== null && after !== null" :monaco :path :before :after />
      <WholeFile v-else :monaco :path :text="after ?? before ?? ''" :side="after === null ? 'before' : 'after'" />
    </div>
  </UiResource>
</template>

<style scoped>
.text-change {
  flex: 1;
  min-height: 0;
  padding-top: 6px;
  overflow: hidden;
}

.text-change > div {
  height: 100%;
}

.text-change :deep(.diff-hidden-lines) {
  font-family: var(--font-text);
  font-size: var(--text-sm);
}
</style>

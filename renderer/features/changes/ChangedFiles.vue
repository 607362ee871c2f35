<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { FileDiff as FileDiffIcon, FileMinus, FilePen, FilePlus, FileSymlink } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import FileDiff from './FileDiff.vue';
import LineCounts from './LineCounts.vue';
import { useChangeView } from './store';

const { task } = defineProps<{ task: Task }>();
const view = useChangeView();
const chosen = computed(() => task.changes.find(({ path }) => path === view.place?.path) ?? task.changes[0]);

const icons = { create: FilePlus, modify: FilePen, delete: FileMinus, rename: FileSymlink };
const tones = { create: 'success', modify: 'neutral', delete: 'danger', rename: 'accent' };
</script>

<template>
  <UiEmpty
    v-if="!chosen"
    :icon="FileDiffIcon"
    :title="t('changes.none')"
    :hint="t(task.mode === 'review' ? 'changes.noneToReview' : 'changes.noneHint')"
  />
  <template v-else>
    <div class="files">
      <UiVirtualList
        v-slot="{ item }"
        :items="task.changes"
        :row-height="28"
        :key-of="({ path }) => path"
        :label="t('changes.files')"
      >
        <button
          class="row item"
          :aria-current="item.path === chosen.path"
          :title="item.path"
          @click="view.show({ path: item.path })"
        >
          <component :is="icons[item.operation]" class="toned" :data-tone="tones[item.operation]" />
          <span class="truncate grow"
            ><span v-if="item.from" class="muted">{{ item.from }} → </span>{{ item.path }}</span
          >
          <span v-if="item.operation !== 'modify'" class="muted small fixed">{{
            t(`changes.operations.${item.operation}`)
          }}</span>
          <span v-if="item.binary" class="muted small fixed">{{ t('changes.binary') }}</span>
          <LineCounts v-else :additions="item.additions" :deletions="item.deletions" />
        </button>
      </UiVirtualList>
    </div>
    <UiBoundary><FileDiff :task :path="chosen.path" /></UiBoundary>
  </template>
</template>

<style scoped>
.files {
  display: flex;
  flex: none;
  max-height: min(166px, 35%);
  padding: 6px 8px;
  border-bottom: 1px solid var(--border);
}
</style>

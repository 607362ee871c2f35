<script setup lang="ts">
import type { RollbackPreview } from '@shared/domain/changes';
import { FileMinus, FilePen, FilePlus, FileSymlink } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import SensitiveCover from '../code/SensitiveCover.vue';
import { readText } from '../connection/artifacts';
import { useFetched } from '../connection/fetched';
import { useTasks } from '../tasks/store';
import TextChange from './TextChange.vue';

const { taskId, files } = defineProps<{ taskId: string; files: RollbackPreview['files'] }>();
const tasks = useTasks();
const chosenPath = ref<string>();
const chosen = computed(() => files.find(({ path }) => path === chosenPath.value) ?? files[0]);
const icons = { create: FilePlus, modify: FilePen, delete: FileMinus, rename: FileSymlink };

const sides = useFetched(async (broker) => {
  if (!chosen.value) return undefined;
  const { path, from, notShown, before, after } = chosen.value;
  return {
    path,
    from,
    notShown,
    before: await readText(broker, taskId, before),
    after: await readText(broker, taskId, after),
  };
}, chosen);
</script>

<template>
  <div class="group preview">
    <div class="files">
      <UiVirtualList
        v-slot="{ item }"
        :items="files"
        :row-height="28"
        :key-of="({ path }) => path"
        :label="t('changes.files')"
      >
        <button class="row item" :aria-current="item === chosen" :title="item.path" @click="chosenPath = item.path">
          <component :is="icons[item.operation]" class="muted" />
          <span class="truncate grow">
            <span v-if="item.from" class="muted">{{ item.from }} → </span>{{ item.path }}
          </span>
          <span class="muted small fixed">{{ t(`rollback.operations.${item.operation}`) }}</span>
        </button>
      </UiVirtualList>
    </div>
    <section class="fill" :aria-label="t('changes.diffOf', { path: sides.value?.path ?? '' })">
      <UiResource v-slot="{ value }" :of="sides"
        ><SensitiveCover
          v-if="value"
          :project-id="tasks.find(taskId)?.projectId ?? ''"
          :path="value.path"
          :from="value.from"
          ><TextChange
            :path="value.path"
            :before="value.before"
            :after="value.after"
            :not-shown="value.notShown" /></SensitiveCover
      ></UiResource>
    </section>
  </div>
</template>

<style scoped>
.preview {
  display: flex;
  flex-direction: column;
  height: 440px;
  min-height: 220px;
  background: var(--surface);
}

.files {
  display: flex;
  flex: none;
  max-height: 138px;
  padding: 6px;
}
</style>

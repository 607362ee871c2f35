<script setup lang="ts">
import type { Change } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import { FileDiff as FileDiffIcon, Pilcrow } from '@lucide/vue';
import { t } from '../../locales';
import UiLater from '../../ui/UiLater.vue';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useLayout } from '../shell/layout';
import ChangeSummary from './ChangeSummary.vue';
import type { Choices } from './choices';
import FileDiff from './FileDiff.vue';
import FileHeader from './FileHeader.vue';
import FileRow from './FileRow.vue';
import { useChangeView } from './store';

defineProps<{ task: Task; chosen: Change | undefined; choices: Choices }>();
const [view, layout] = [useChangeView(), useLayout()];
</script>

<template>
  <UiEmpty
    v-if="!chosen"
    :icon="FileDiffIcon"
    :title="t('changes.none')"
    :hint="t(task.reviewed ? 'review.emptyDiff' : task.mode === 'review' ? 'changes.noneToReview' : 'changes.noneHint')"
  />
  <template v-else>
    <ChangeSummary v-if="!layout.isCramped" :task />
    <div class="files" :class="{ cramped: layout.isCramped }">
      <UiLater>
        <UiVirtualList
          v-slot="{ item }"
          :items="task.changes"
          :row-height="28"
          :key-of="({ path }) => path"
          :in-sight="task.changes.indexOf(chosen)"
          :label="t('changes.files')"
        >
          <FileRow
            :change="item"
            :choices
            :aria-current="item.path === chosen.path"
            @click="view.show({ path: item.path })"
          />
        </UiVirtualList>
      </UiLater>
    </div>
    <FileHeader :task :change="chosen" :choices />
    <UiBoundary><FileDiff :task :path="chosen.path" :choices /></UiBoundary>
    <p v-if="view.ignoreWhitespace" class="row muted small whitespace">
      <Pilcrow />{{ t(task.mode === 'review' ? 'whitespace.ignored' : 'whitespace.stillApplied') }}
    </p>
  </template>
</template>

<style scoped>
.files {
  display: flex;
  flex: none;
  max-height: min(166px, 24%);
  padding: 6px 8px;
  border-bottom: 1px solid var(--border);
}

.cramped {
  max-height: 75px;
  padding-block: 2px;
}

.whitespace {
  flex: none;
  margin-top: auto;
  padding: 5px 16px;
  border-top: 1px solid var(--border);
  background: var(--sunken);
}
</style>

<script setup lang="ts">
import { Package } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import PanelFilter from '../panel/PanelFilter.vue';
import { useTasks } from '../tasks/store';
import TaskIcon from '../tasks/TaskIcon.vue';
import TaskAssets from './TaskAssets.vue';

const { projectId, taskId } = defineProps<{ projectId: string; taskId?: string }>();
const [tasks, router] = [useTasks(), useRouter()];
const text = ref('');
const ofProject = computed(() => tasks.newestFirst.filter((task) => task.projectId === projectId));
const matching = computed(() =>
  ofProject.value.filter(({ title, id }) => `${title} ${id}`.toLowerCase().includes(text.value.trim().toLowerCase())),
);
const chosen = computed(() => ofProject.value.find(({ id }) => id.startsWith(taskId ?? '')));
</script>

<template>
  <UiResource :of="tasks.listing">
    <UiEmpty
      v-if="ofProject.length === 0"
      :icon="Package"
      :title="t('assets.noTasks')"
      :hint="t('assets.noTasksHint')"
    />
    <div v-else class="columns">
      <div class="fill tasks">
        <div class="row bar small"><PanelFilter v-model="text" :label="t('assets.filterTasks')" /></div>
        <UiEmpty v-if="matching.length === 0" :title="t('assets.noMatch')" />
        <UiVirtualList
          v-else
          v-slot="{ item }"
          class="list"
          :items="matching"
          :row-height="44"
          :key-of="({ id }) => id"
          :label="t('assets.tasks')"
        >
          <button
            class="row item task"
            :aria-current="item.id === chosen?.id"
            :title="item.title"
            @click="router.replace({ query: { task: item.id } })"
          >
            <TaskIcon :task="item" />
            <span class="grow">
              <span class="truncate line">{{ item.title }}</span>
              <span class="muted small truncate line">
                {{ t(`statuses.${item.status}`) }} · {{ formatAge(item.createdAt) }}
              </span>
            </span>
          </button>
        </UiVirtualList>
      </div>
      <UiBoundary v-if="chosen" :key="chosen.id"><TaskAssets :task="chosen" /></UiBoundary>
      <UiEmpty v-else class="grow" :icon="Package" :title="t('assets.unknownTask')" />
    </div>
  </UiResource>
</template>

<style scoped>
.columns {
  display: flex;
  flex: 1;
  min-height: 0;
}

.tasks {
  flex: 0 0 clamp(180px, 19%, 300px);
  border-right: 1px solid var(--border);
}

.bar {
  height: var(--strip-height);
  padding-inline: 12px;
}

.bar > * {
  flex: 1;
}

.list {
  padding: 6px;
}

.task {
  height: 42px;
}

.line {
  display: block;
  line-height: 1.35;
}
</style>

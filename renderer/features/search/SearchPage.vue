<script setup lang="ts">
import { FileCode } from '@lucide/vue';
import { computed, onMounted, onUnmounted, useTemplateRef, watch } from 'vue';
import { RouterLink, useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import { isForInputMethod } from '../../ui/keys';
import { useStored } from '../../ui/stored';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiSplit from '../../ui/UiSplit.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { useCommands } from '../commands/registry';
import IndexState from '../project-index/IndexState.vue';
import { useIndexStatus } from '../project-index/status';
import { useTasks } from '../tasks/store';
import FilePreview from './FilePreview.vue';
import MatchSearch from './MatchSearch.vue';
import RelevantFiles from './RelevantFiles.vue';
import { searchAddress, useFinder } from './store';

const OWN_FILES = 'project';
const modes = ['text', 'references', 'relevant'] as const;

const { projectId } = defineProps<{ projectId: string }>();
const [route, router, finder, tasks] = [useRoute(), useRouter(), useFinder(), useTasks()];
const page = useTemplateRef('page');
const status = useIndexStatus(projectId);
const mode = useStored<(typeof modes)[number]>('search.mode', 'text');

const taskId = computed(() => (typeof route.query.task === 'string' ? route.query.task : undefined));
const where = computed(() => ({ projectId, taskId: taskId.value }));
const sources = computed(() => [
  { value: OWN_FILES, label: t('search.ownFiles') },
  ...tasks.newestFirst
    .filter((task) => task.projectId === projectId && (task.worktree !== null || task.id === taskId.value))
    .map((task) => ({ value: task.id, label: task.title, hint: t(`statuses.${task.status}`) })),
]);

function chooseSource(source: string): void {
  void router.replace(searchAddress({ projectId, taskId: source === OWN_FILES ? undefined : source }));
}

function focusQuery(): void {
  const field = page.value?.querySelector<HTMLInputElement>('[data-query]');
  field?.focus();
  field?.select();
}

function focusPreview(): void {
  page.value?.querySelector<HTMLElement>('[data-preview]')?.focus();
}

function onKey(event: KeyboardEvent): void {
  if (event.key === 'Escape' && !isForInputMethod(event)) focusQuery();
}

useCommands(() => {
  const [group, { shown }] = [t('search.title'), finder];
  return [
    { id: 'search.text', group, title: t('frame.findInFiles'), keys: 'Mod+Shift+F', run: focusQuery },
    shown && { id: 'search.edit', group, title: t('editor.openIn'), keys: 'Mod+Enter', run: () => finder.open(shown) },
  ];
});

// The panes and the tab's content are there only after their own first drawing.
const focusSoon = (): void => void requestAnimationFrame(focusQuery);
onMounted(focusSoon);
watch(mode, focusSoon);
onUnmounted(() => (finder.shown = null));
</script>

<template>
  <div ref="page" class="fill" @keydown="onKey">
    <header class="row bar">
      <UiSelect
        class="source"
        quiet
        :label="t('search.source')"
        :options="sources"
        :model-value="taskId ?? OWN_FILES"
        @update:model-value="chooseSource"
      />
      <span class="grow" />
      <RouterLink v-if="status.value" class="row fixed" :to="`/projects/${projectId}/index`">
        <IndexState :status="status.value" />
      </RouterLink>
    </header>
    <UiSplit name="search" :initial="35" :min="25" :max="65">
      <template #first>
        <UiTabs
          v-model="mode"
          :label="t('search.modes')"
          :tabs="modes.map((value) => ({ value, label: t(`search.${value}.tab`) }))"
        >
          <RelevantFiles
            v-if="mode === 'relevant'"
            :where
            :is-indexing="status.value?.state === 'listing' || status.value?.state === 'text'"
            @enter="focusPreview"
          />
          <MatchSearch v-else :where :mode @enter="focusPreview" />
        </UiTabs>
      </template>
      <template #second>
        <FilePreview v-if="finder.shown" :where :place="finder.shown" />
        <UiEmpty v-else :icon="FileCode" :title="t('search.preview.idle')" :hint="t('editor.previewIdle')" />
      </template>
    </UiSplit>
  </div>
</template>

<style scoped>
header.bar {
  height: var(--strip-height);
  padding-left: 4px;
}

.bar :deep(.source) {
  max-width: 340px;
}
</style>

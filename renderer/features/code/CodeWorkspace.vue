<script setup lang="ts">
import { watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiLater from '../../ui/UiLater.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiSplit from '../../ui/UiSplit.vue';
import { useCommands } from '../commands/registry';
import type { Where } from '../search/places';
import { codeAddress, placeIn } from './address';
import EditorPane from './EditorPane.vue';
import { useEntryActions } from './entry-actions';
import { useTabs } from './tabs';
import { useTree } from './tree';
import TreePane from './TreePane.vue';
import { useWatching } from './watching';

// The files of one source, which is the checkout or a task's worktree. Another source gets another of these.
const props = defineProps<{
  projectId: string;
  taskId?: string;
  sources: { value: string; label: string; hint?: string }[];
}>();
const where: Where = { projectId: props.projectId, taskId: props.taskId };
const [route, router] = [useRoute(), useRouter()];
const [tabs, tree, actions] = [useTabs(where), useTree(where), useEntryActions(where)];

// The place leaves the address once it is open, so that the same link works again and a reload keeps the cursor.
watch(
  () => route.query,
  (query) => {
    const place = placeIn(query);
    if (!place || !route.path.endsWith('/code')) return;
    tabs.open(place);
    void router.replace(codeAddress(where));
  },
  // After the page has chosen the source, so that one that is on its way out takes nothing.
  { immediate: true, flush: 'post' },
);
watch(
  () => tabs.active?.path,
  (path) => path && tree.show(path),
  { immediate: true },
);
const marks = useWatching(where, tree, tabs);

/** The file on show comes along, so that its two versions are one step apart. */
function chooseSource(source: string): Promise<unknown> {
  const place = tabs.active ? { path: tabs.active.path, line: tabs.lines[tabs.active.path] } : undefined;
  return router.replace(codeAddress({ ...where, taskId: source === where.projectId ? undefined : source }, place));
}

useCommands(() =>
  props.sources
    .filter(({ value }) => value !== (where.taskId ?? where.projectId))
    .map(({ value, label }) => ({
      id: value === where.projectId ? 'code.checkout' : `code.worktree.${value}`,
      group: t('search.code'),
      title: t('tree.switchTo', { name: label }),
      run: () => chooseSource(value),
    })),
);
</script>

<template>
  <UiSplit name="code.tree" :initial="23" :min="14" :max="50">
    <template #first>
      <UiLater>
        <TreePane :where :tree :marks :actions @open="(path, keepsFocus) => tabs.open({ path, keepsFocus })">
          <UiSelect
            quiet
            :label="t('search.source')"
            :options="sources"
            :model-value="taskId ?? projectId"
            @update:model-value="chooseSource"
          />
        </TreePane>
      </UiLater>
    </template>
    <template #second><EditorPane :where :tabs :actions :mark="marks.value?.get(tabs.active?.path ?? '')" /></template>
  </UiSplit>
</template>

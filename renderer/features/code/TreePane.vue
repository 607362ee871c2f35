<script setup lang="ts">
import { ChevronsDownUp, ListFilter, RefreshCw } from '@lucide/vue';
import type { GitMark } from '@shared/domain/files';
import { computed, toRefs, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import type { Resource } from '../../ui/resource';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useCommands } from '../commands/registry';
import type { Where } from '../search/places';
import type { EntryActions } from './entry-actions';
import FileTree from './FileTree.vue';
import { ageMinutes, MAX_FILTERED, type Tree } from './tree';

const { tree, marks } = defineProps<{
  where: Where;
  tree: Tree;
  marks: Resource<Map<string, GitMark>>;
  actions: EntryActions;
}>();
defineEmits<{ open: [path: string, keepsFocus: boolean] }>();
const { name, age, chosen } = toRefs(tree);
const [pane, field] = [useTemplateRef('pane'), useTemplateRef('field')];
const ages = computed(() =>
  (Object.keys(ageMinutes) as Tree['age'][]).map((value) => ({ value, label: t(`tree.ages.${value}`) })),
);

const focusTree = (): void => pane.value?.querySelector<HTMLElement>('[role=tree]')?.focus();
const refresh = (): Promise<unknown> => Promise.all([tree.reload(), marks.reload()]);

function toFirstFile(event: KeyboardEvent): void {
  if (event.isComposing) return;
  event.preventDefault();
  chosen.value = tree.rows?.find(({ kind }) => kind === 'file' || !tree.isFiltered)?.path ?? '';
  focusTree();
}

useCommands(() => {
  const group = t('search.code');
  return [
    { id: 'code.focusTree', group, title: t('tree.focus'), keys: 'Mod+Shift+E', run: focusTree },
    { id: 'code.filter', group, title: t('tree.filter'), run: () => field.value?.select() },
    { id: 'code.collapse', group, title: t('tree.collapse'), run: tree.collapse },
    { id: 'code.refresh', group, title: t('tree.refresh'), run: refresh },
  ];
});
</script>

<template>
  <section ref="pane" class="fill" :aria-label="t('tree.title')">
    <div class="row bar">
      <slot />
      <span class="grow" />
      <UiButton variant="quiet" :icon="RefreshCw" :label="t('tree.refresh')" @click="refresh" />
      <UiButton variant="quiet" :icon="ChevronsDownUp" :label="t('tree.collapse')" @click="tree.collapse" />
    </div>
    <div class="row input small filter">
      <ListFilter class="muted" />
      <input
        ref="field"
        v-model="name"
        class="grow"
        maxlength="200"
        spellcheck="false"
        autocomplete="off"
        :aria-label="t('tree.filter')"
        :placeholder="t('tree.filterExample')"
        @keydown.down="toFirstFile"
        @keydown.enter="toFirstFile"
        @keydown.esc="$event.isComposing || (name = '')"
      />
      <UiSelect v-model="age" quiet :class="{ link: age !== 'any' }" :label="t('tree.age')" :options="ages" />
    </div>
    <div v-if="tree.error" class="fixed failure">
      <UiError :error="tree.error"
        ><UiButton @click="refresh">{{ t('common.retry') }}</UiButton></UiError
      >
    </div>
    <FileTree
      v-if="tree.rows?.length"
      v-model:chosen="chosen"
      :where
      :tree
      :rows="tree.rows"
      :marks="marks.value"
      :actions
      @open="(path, keepsFocus) => $emit('open', path, keepsFocus)"
    />
    <UiEmpty v-else-if="tree.rows && tree.isFiltered" :title="t('tree.noMatch')" :hint="t('tree.noMatchHint')" />
    <UiEmpty v-else-if="tree.rows" :title="t('tree.empty')" />
    <UiLoading v-else-if="!tree.error" />
    <p v-if="tree.isTruncated" class="muted small foot">{{ t('tree.truncated', { count: MAX_FILTERED }) }}</p>
    <p
      v-if="marks.error && !tree.error"
      class="toned small foot"
      data-tone="warning"
      :title="translate(marks.error.message)"
    >
      {{ t('tree.noMarks') }}
    </p>
  </section>
</template>

<style scoped>
.bar {
  gap: 0;
  height: var(--strip-height);
  padding-inline: 4px;
}

.filter {
  flex: none;
  gap: 5px;
  width: auto;
  min-height: 28px;
  margin: 6px;
  padding: 0 1px 0 7px;
}

.filter:has(input:focus) {
  outline: 2px solid var(--accent);
}

.filter input {
  outline: none;
}

.filter :deep(.select) {
  flex: none;
  gap: 2px;
  height: 24px;
  padding-inline: 6px 3px;
  font-weight: 400;
}

/* The chosen value says what these selects are for, and the column is narrow. */
section :deep(.select > .muted.fixed) {
  display: none;
}

.failure {
  padding: 0 6px 6px;
}

.foot {
  padding: 4px 12px;
  border-top: 1px solid var(--border);
}
</style>

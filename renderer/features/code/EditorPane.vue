<script setup lang="ts">
import { FileCode, FileSearch, History, ListTree, MessageSquarePlus, TextSearch } from '@lucide/vue';
import type { GitMark } from '@shared/domain/files';
import type { editor } from 'monaco-editor/editor';
import { computed, nextTick, ref, shallowRef, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiSplit from '../../ui/UiSplit.vue';
import { type Command, useCommands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import FileOutline from '../search/FileOutline.vue';
import type { Where } from '../search/places';
import { useFinder } from '../search/store';
import CloseDialog from './CloseDialog.vue';
import CompareDialog from './CompareDialog.vue';
import { useFileDrafts } from './drafts';
import { useEditorCommands } from './editor-commands';
import EditorNotices from './EditorNotices.vue';
import EditorTabs from './EditorTabs.vue';
import type { EntryActions } from './entry-actions';
import FileView from './FileView.vue';
import ReferenceList from './ReferenceList.vue';
import { useSecrets } from './secrets';
import StatusLine from './StatusLine.vue';
import type { Tabs } from './tabs';

const { where, tabs, actions } = defineProps<{
  where: Where;
  tabs: Tabs;
  actions: EntryActions;
  mark: GitMark | undefined;
}>();
const { action } = actions;
const [drafts, finder, secrets, shortcuts] = [useFileDrafts(), useFinder(), useSecrets(), useShortcuts()];
const pane = useTemplateRef('pane');
const viewer = shallowRef<editor.IStandaloneCodeEditor>();
const side = useStored<'outline' | 'references' | 'none'>('code.side', 'outline');
const [showsBlame, wraps] = [useStored('code.blame', false), useStored('code.wrap', false)];
const [referenced, closing, compared] = [ref(''), ref<string>(), ref<'disk' | 'base'>()];
const shownSide = computed(() => {
  const { active } = tabs;
  const hasOutline =
    active && (active.state.file?.kind ?? 'text') === 'text' && !active.state.error && !active.isMasked;
  return side.value === 'references' ? tabs.active && side.value : side.value === 'outline' && hasOutline && side.value;
});

async function findReferences(name: string): Promise<void> {
  referenced.value = name || referenced.value;
  side.value = 'references';
  await nextTick();
  pane.value?.querySelector<HTMLElement>('[data-reference]')?.focus();
}
const { addSelection } = useEditorCommands({ tabs, actions, viewer, findReferences });
const toggleSide = (which: 'outline' | 'references'): void => void (side.value = side.value === which ? 'none' : which);

function close(path: string): void {
  if (drafts.find(where, path)) closing.value = path;
  else tabs.close(path);
}

async function save(): Promise<void> {
  const { active } = tabs;
  await (active?.clashes ? active.load() : active?.save());
  if (active?.clashes && active === tabs.active) compared.value = 'disk';
}

async function saveAll(): Promise<void> {
  for (const path of drafts.pathsIn(where)) if (!(await tabs.documentOf(path).save())) return tabs.open({ path });
}

useCommands(() => {
  const { active } = tabs;
  if (!active) return [];
  type Name =
    | 'save'
    | 'saveAll'
    | 'revert'
    | 'close'
    | 'closeSaved'
    | 'nextTab'
    | 'previousTab'
    | 'outline'
    | 'blame'
    | 'wrap'
    | 'compareBase'
    | 'unmask';
  const command = (id: Name, run: () => unknown, keys?: string): Command => ({
    id: `code.${id}`,
    group: t('search.code'),
    title: t(`editor.commands.${id}`),
    keys,
    run,
  });
  return [
    command('save', save, 'Mod+S'),
    command('saveAll', saveAll),
    active.draft && command('revert', () => active.discard()),
    command('close', () => close(active.path), 'Mod+Alt+W'),
    command('closeSaved', () => tabs.paths.filter((path) => !drafts.find(where, path)).forEach(tabs.close)),
    command('nextTab', () => tabs.step(1), 'Alt+PageDown'),
    command('previousTab', () => tabs.step(-1), 'Alt+PageUp'),
    command('outline', () => toggleSide('outline')),
    command('blame', () => (showsBlame.value = !showsBlame.value)),
    command('wrap', () => (wraps.value = !wraps.value), 'Alt+Z'),
    active.state.base !== null && command('compareBase', () => (compared.value = 'base')),
    active.isSensitive && command('unmask', () => secrets.setRevealed(where.projectId, active.path, active.isMasked)),
    ...actions
      .of({ path: active.path, kind: 'file' })
      .map(({ id, title, run }) => ({ id: `code.${id}`, group: t('search.code'), title, run })),
  ];
});
</script>

<template>
  <section ref="pane" class="fill" :aria-label="t('editor.title')">
    <div v-if="tabs.active" class="row bar">
      <EditorTabs :where :tabs @close="close" />
      <UiButton
        v-if="tabs.active.draft && tabs.active.isEditable"
        class="small save"
        :title="shortcuts.hint(t(where.taskId ? 'editor.saveInTask' : 'editor.save'), 'code.save')"
        :busy="tabs.active.saving.busy"
        @click="save"
      >
        {{ t('editor.save') }}
      </UiButton>
      <UiButton
        variant="quiet"
        :icon="MessageSquarePlus"
        :label="shortcuts.hint(t('editor.commands.addSelection'), 'code.addSelection')"
        @click="addSelection"
      />
      <UiButton
        variant="quiet"
        :icon="History"
        :label="t('editor.blame')"
        :aria-pressed="showsBlame"
        @click="showsBlame = !showsBlame"
      />
      <UiButton
        variant="quiet"
        :icon="TextSearch"
        :label="t('search.references.tab')"
        :aria-pressed="side === 'references'"
        @click="toggleSide('references')"
      />
      <UiButton
        variant="quiet"
        :icon="ListTree"
        :label="t('search.outline.title')"
        :aria-pressed="side === 'outline'"
        @click="toggleSide('outline')"
      />
    </div>
    <div v-if="action.error" class="fixed failure">
      <UiError :error="action.error">
        <UiButton @click="action.error = null">{{ t('common.dismiss') }}</UiButton>
      </UiError>
    </div>
    <UiSplit
      v-if="tabs.active"
      name="code.side"
      :initial="73"
      :min="40"
      :max="88"
      :hidden-pane="shownSide ? undefined : 'second'"
    >
      <template #first>
        <EditorNotices :document="tabs.active" @compare="compared = 'disk'" />
        <FileView
          v-model:viewer="viewer"
          :tabs
          :document="tabs.active"
          :wraps
          :shows-blame
          :is-new="mark === 'added' || mark === 'untracked'"
        />
      </template>
      <template #second>
        <ReferenceList v-if="shownSide === 'references'" v-model="referenced" :where :tabs />
        <FileOutline
          v-else-if="shownSide === 'outline' && tabs.active.state.file"
          :where
          :place="{ path: tabs.active.state.file.path, line: tabs.lines[tabs.active.path] }"
          :version="tabs.active.state.file.stamp"
          @choose="tabs.open({ path: tabs.active.path, line: $event.line })"
        />
      </template>
    </UiSplit>
    <UiEmpty
      v-else
      :icon="FileCode"
      :title="t('search.preview.idle')"
      :hint="t(where.taskId ? 'editor.idleInTask' : 'editor.idle')"
    >
      <UiButton :icon="FileSearch" @click="finder.quickKind = 'file'">
        {{ shortcuts.hint(t('search.quick.file.title'), 'search.file') }}
      </UiButton>
    </UiEmpty>
    <StatusLine :document="tabs.active" :viewer="tabs.active ? viewer : undefined" :notice="actions.notice" />
    <CloseDialog v-if="closing" :tabs :path="closing" @close="closing = undefined" />
    <CompareDialog
      v-if="compared && tabs.active"
      :document="tabs.active"
      :against="compared"
      @close="compared = undefined"
    />
  </section>
</template>

<style scoped>
.bar {
  gap: 2px;
  height: var(--strip-height);
  padding: 0 6px 0 0;
  background: var(--sunken);
}

.bar .save {
  height: 24px;
  margin-inline: 6px 4px;
}

.failure {
  padding: 8px 12px;
}
</style>
